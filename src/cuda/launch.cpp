// Queues the kernels of one task, whichever compiler has built them.
#include "src/cuda/source_kernels.hpp"
#include "src/cuda/state.hpp"
#include "src/portable/glue.hpp"
#include "src/portable/parameters.hpp"

#include <asterism/codelets/cuda/compiled_call.hpp>

#include <utility>

namespace asterism::detail::cuda {
namespace {

// Scattered reads gain more from a large cache than from many blocks at once.
constexpr unsigned carveout_for_long_rows = 25;

class ParameterList {
public:
  // It keeps its memory from one launch to the next.
  static ParameterList& empty_one() {
    static thread_local ParameterList list;
    list.bytes_.clear();
    list.parameters_.clear();
    return list;
  }

  void operator()(const void* value, std::size_t size) {
    const auto* const first = static_cast<const std::byte*>(value);
    bytes_.insert(bytes_.end(), first, first + size);
    parameters_.push_back({nullptr, size});
  }

  std::span<const ParameterBytes> finished() {
    const std::byte* next = bytes_.data();
    for (ParameterBytes& parameter : parameters_) parameter.address = std::exchange(next, next + parameter.size);
    return parameters_;
  }

private:
  std::vector<std::byte> bytes_;
  std::vector<ParameterBytes> parameters_;
};

void submit_all(const Queue& queue, const gpu::KernelShape& shape, std::size_t carry_words, const auto& kernel_named,
                const auto& pass_arguments) {
  const portable::Launch& launch = *queue.launch;
  portable::KernelCalls calls = portable::kernel_calls(shape, {.last_group_joins = true}, launch);
  void* const totals = calls.totals > 0 ? queue.scratch(calls.totals * launch.call.recipe->result.bytes) : nullptr;
  for (portable::KernelCall& call : calls.in_order()) {
    call.settings.result = reinterpret_cast<std::uintptr_t>(launch.piece.total);
    if (call.settings.finishes != 0) call.settings.ended_groups = reinterpret_cast<std::uintptr_t>(worker_counter());
    ParameterList& list = ParameterList::empty_one();
    const portable::PassBytes pass = std::ref(list);
    portable::pass_settings(call, launch, reinterpret_cast<std::uintptr_t>(totals), carry_words, pass);
    pass_arguments(pass);
    queue.submit({kernel_named(call.name), static_cast<unsigned>(call.groups), static_cast<unsigned>(call.threads),
                  call.settings.has_long_rows != 0 ? carveout_for_long_rows : 0},
                 list.finished());
  }
}

void run_compiled(const Queue& queue, const CompiledCall& call) {
  submit_all(
      queue, call.shape, call.carry_words, [&](gpu::KernelName name) { return call.kernel(queue, name); },
      [&](const portable::PassBytes& pass) { pass(call.data.address, call.data.size); });
}

cudaKernel_t kernel_in(const SourceProgram& program, gpu::KernelName name) {
  const auto index = static_cast<std::size_t>(name);
  cudaKernel_t kernel = program.kernels[index];
  if (kernel != nullptr) return kernel;
  std::call_once(program.is_loaded, [&] {
    check(cudaLibraryLoadData(&program.library, program.binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  });
  check(cudaLibraryGetKernel(&kernel, program.library, gpu::kernel_names[index]));
  return program.kernels[index] = kernel;
}

} // namespace

void launch(const SourceProgram* program, const portable::Launch& launch) {
  Queue queue = worker_queue(launch.variant);
  queue.run = run_compiled;
  queue.launch = &launch;
  if (program == nullptr) return launch.body.run_on_cuda(launch.pass, launch.piece, queue);
  submit_all(
      queue, program->shape, portable::carry_words(*launch.call.recipe),
      [&](gpu::KernelName name) { return kernel_in(*program, name); },
      [&](const portable::PassBytes& pass) { portable::pass_arguments(launch, pass); });
}

} // namespace asterism::detail::cuda
