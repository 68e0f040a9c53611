// Builds the kernels of one instance of a skeleton for each device.
#pragma once

#include "src/opencl/backend.hpp"
#include "src/opencl/device.hpp"
#include "src/portable/source.hpp"

#include <map>

namespace asterism::detail::opencl {

// Only its worker's thread uses one after the build, since a kernel holds the arguments set on it.
struct BuiltProgram {
  ClDevice device;
  portable::KernelShape shape;
  std::size_t cores;
  std::map<std::string, cl_kernel, std::less<>> kernels;
};

class Program {
public:
  explicit Program(const Recipe& recipe) : recipe_(&recipe) {}

  Variants variants(int worker);
  const BuiltProgram& build(const Grid& grid, int worker, const gpu::Variant& variant);

private:
  // A stencil is slow to compile, so each shape is a program of its own, built when it is first wanted.
  struct OnDevice {
    explicit OnDevice(int worker);

    ClDevice device;
    bool for_gpu;
    std::size_t most_threads;
    std::map<portable::KernelShape, BuiltProgram> built;
    std::map<portable::KernelShape, std::string> refused; // with the error, since a failing build takes as long
  };

  OnDevice& on(int worker) { return devices_.try_emplace(worker, worker).first->second; }

  const Recipe* recipe_;
  std::mutex mutex_;
  std::map<int, OnDevice> devices_;
};

} // namespace asterism::detail::opencl
