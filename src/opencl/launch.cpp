// Queues the work of one task.
#include "src/opencl/clblast.hpp"
#include "src/opencl/program.hpp"
#include "src/opencl/worker_memory.hpp"
#include "src/portable/glue.hpp"
#include "src/portable/parameters.hpp"

namespace asterism::detail::opencl {
namespace {

void copy(const portable::Launch& launch) {
  const std::size_t element_bytes = launch.call.recipe->result.bytes;
  const std::size_t first = launch.piece.first * element_bytes;
  backend_of(Device::OpenCl)
      .copy(launch.locations[0].after(first), launch.locations[1].after(first),
            launch.piece.last * element_bytes - first);
}

void run_users_body(const ClDevice& device, const portable::Launch& launch) {
  std::vector<OpenClMemory> memory(launch.locations.size());
  std::ranges::transform(launch.locations, memory.begin(), memory_of);
  launch.body.run_on_opencl(launch.piece, device.queue, memory.data());
}

void run_kernels(const BuiltProgram& program, const portable::Launch& launch) {
  const std::size_t total_bytes = launch.call.recipe->result.bytes;
  portable::KernelCalls calls = portable::kernel_calls(program.shape, {.cores = program.cores}, launch);
  cl_mem totals =
      calls.totals == 0
          ? nullptr
          : worker_scratch(program.device, std::max<std::size_t>(calls.totals, gpu::most_chunks) * total_bytes);
  for (const portable::KernelCall& call : calls.in_order()) {
    cl_kernel kernel =
        program.kernels.find(std::string_view(gpu::kernel_names[static_cast<std::size_t>(call.name)]))->second;
    cl_uint next = 0;
    const portable::PassBytes pass = [&](const void* bytes, std::size_t size) {
      check(clSetKernelArg(kernel, next++, size, bytes), "passing an argument");
    };
    portable::pass_settings(call, launch, reinterpret_cast<std::uintptr_t>(totals),
                            portable::carry_words(*launch.call.recipe), pass);
    portable::pass_arguments(launch, pass);
    const std::size_t threads = call.groups * call.threads;
    check(
        clEnqueueNDRangeKernel(program.device.queue, kernel, 1, nullptr, &threads, &call.threads, 0, nullptr, nullptr),
        "launching a kernel");
  }
  if (launch.pass == Pass::Fold)
    check(clEnqueueReadBuffer(program.device.queue, totals, CL_FALSE, 0, total_bytes, launch.piece.total, 0, nullptr,
                              nullptr),
          "reading a total");
}

} // namespace

void launch(const BuiltProgram& program, const portable::Launch& launch) {
  // CLBlast's kernels are shaped for GPUs.
  if (const auto rows = ProductRows::of(launch.call, launch.piece.first, launch.piece.last);
      rows && program.shape.for_gpu && multiply_with_clblast(*rows, program.device, launch))
    return;
  switch (launch.call.recipe->pattern) {
  case Pattern::Copy: return copy(launch);
  case Pattern::Custom: return run_users_body(program.device, launch);
  default: return run_kernels(program, launch);
  }
}

} // namespace asterism::detail::opencl
