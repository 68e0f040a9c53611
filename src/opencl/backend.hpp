// What the runtime asks of OpenCL. A library built without OpenCL has no such worker, and links absent.cpp instead.
#pragma once

#include "src/backend.hpp"
#include "src/portable/cache.hpp"
#include "src/portable/fused_recipe.hpp"
#include "src/portable/launch.hpp"

#include <asterism/detail/call.hpp>

#include <span>

namespace asterism::detail::opencl {

// Null without OpenCL.
std::unique_ptr<Backend> make_backend();

bool is_built();

struct DeviceFacts {
  bool is_cpu;
  std::size_t largest_allocation;
  std::size_t compute_units;
  std::string name;
};

DeviceFacts facts_of_worker(int worker);
// Those of all drivers that none of these workers has.
std::vector<DeviceFacts> other_devices(std::span<const int> workers);
// Of the GPUs and accelerators that this process sees, in StarPU's order. StarPU need not be running.
std::vector<std::string> gpu_identities();

// The kernels of one instance of a skeleton, for every device.
class Program;

std::shared_ptr<Program> make_program(const Recipe& recipe);

// The kernels for one device and one way to launch them.
struct BuiltProgram;

struct Variants {
  std::span<const gpu::Variant> all; // that are worth measuring
  bool need_builds = false;
};

Variants variants(Program& program, int worker);

// Only the first success takes time. Throws with the compiler's log.
const BuiltProgram& build(Program& program, const Grid& grid, int worker, const gpu::Variant& variant);
// Null if it would have to be compiled, and may not be. It throws likewise.
std::shared_ptr<const BuiltProgram> build_fused(const portable::FusedRecipe& fused, int worker,
                                                portable::Compiling compiling);

// For a codelet: queues the kernels on its worker's device.
void launch(const BuiltProgram& program, const portable::Launch& launch);

} // namespace asterism::detail::opencl
