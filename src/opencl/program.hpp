// Builds the kernels of one instance of a skeleton for each device.
#pragma once

#include "src/opencl/backend.hpp"
#include "src/opencl/device.hpp"
#include "src/opencl/source.hpp"

#include <map>

namespace asterism::detail::opencl {

// Only its worker's thread uses one after the build, since a kernel holds the arguments set on it.
struct BuiltProgram {
  ClDevice device;
  KernelShape shape;
  std::size_t cores;
  std::map<std::string, cl_kernel, std::less<>> kernels;
};

class Program {
public:
  explicit Program(const Recipe& recipe) : recipe_(&recipe) {}

  void build(std::span<const int> workers);
  [[nodiscard]] const BuiltProgram& for_worker(int worker) const { return built_.at(worker); }

private:
  const Recipe* recipe_;
  std::mutex mutex_;
  std::map<int, BuiltProgram> built_;
};

} // namespace asterism::detail::opencl
