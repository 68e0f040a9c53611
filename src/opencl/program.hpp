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

  void build(const Grid& grid, std::span<const int> workers);
  [[nodiscard]] const BuiltProgram& for_worker(const Grid& grid, int worker) const;

private:
  const Recipe* recipe_;
  std::mutex mutex_;
  // A stencil is slow to compile, so the one with a wide tile is a program of its own. Each is complete before its
  // first task.
  std::map<int, BuiltProgram> plain_, wide_;
};

} // namespace asterism::detail::opencl
