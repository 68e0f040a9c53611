#include "src/cuda/backend.hpp"

#include "src/cuda/state.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/error.hpp>

#include <cuda_runtime_api.h>
#include <starpu.h>

#include <algorithm>
#include <array>
#include <future>
#include <string>

namespace asterism::detail::cuda {
namespace {

// Enough for the usual accumulators, so that it seldom has to grow.
constexpr std::size_t least_scratch_bytes = std::size_t{1} << 20;

WorkerMemory& worker_memory() { return state().workers[static_cast<std::size_t>(starpu_worker_get_id())]; }

void check(int status) {
  if (status == cudaSuccess) return;
  // Clears the error, so that the next task is not blamed for it.
  static_cast<void>(cudaGetLastError());
  throw Error(std::string("CUDA: ") + cudaGetErrorString(static_cast<cudaError_t>(status)));
}

// The worker's tasks run in order on one stream, so they can all use the same memory.
void* scratch(std::size_t bytes) {
  WorkerMemory& memory = worker_memory();
  if (memory.scratch == nullptr || bytes > memory.scratch_bytes) {
    check(cudaStreamSynchronize(starpu_cuda_get_local_stream()));
    check(cudaFree(memory.scratch));
    memory.scratch = nullptr;
    memory.scratch_bytes = std::bit_ceil(std::max(bytes, least_scratch_bytes));
    check(cudaMalloc(&memory.scratch, memory.scratch_bytes));
  }
  return memory.scratch;
}

} // namespace

std::shared_ptr<State> make_state() { return std::make_shared<State>(); }

bool is_built() { return true; }

std::string name_of_worker(int worker) {
  return starpu_cuda_get_device_properties(static_cast<unsigned>(worker))->name;
}

std::size_t multiprocessors_of_worker(int worker) {
  return static_cast<std::size_t>(
      starpu_cuda_get_device_properties(static_cast<unsigned>(worker))->multiProcessorCount);
}

// The calling thread keeps its own choice of device.
std::size_t free_bytes_of_worker(int worker) {
  std::size_t free = 0;
  std::async(std::launch::async, [&] {
    std::size_t total = 0;
    check(cudaSetDevice(starpu_worker_get_devid(worker)));
    check(cudaMemGetInfo(&free, &total));
  }).get();
  return free;
}

std::vector<std::string> bus_addresses() {
  std::vector<std::string> all;
  std::array<char, 32> address{};
  while (cudaDeviceGetPCIBusId(address.data(), address.size(), static_cast<int>(all.size())) == cudaSuccess)
    all.emplace_back(address.data());
  static_cast<void>(cudaGetLastError());
  return all;
}

std::vector<std::string> device_names() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  std::vector<std::string> names;
  for (cudaDeviceProp device{}; std::ssize(names) < count; names.emplace_back(device.name))
    check(cudaGetDeviceProperties(&device, static_cast<int>(names.size())));
  return names;
}

bool pin(void* memory, std::size_t bytes) {
  if (cudaHostRegister(memory, bytes, cudaHostRegisterPortable) == cudaSuccess) return true;
  static_cast<void>(cudaGetLastError());
  return false;
}

void unpin(void* memory) { cudaHostUnregister(memory); }

std::span<const gpu::Variant> variants(const Recipe& recipe) {
  static constexpr std::array<gpu::Variant, 4> all{{{}, {.wide = false}, {.stretch = -1}, {.stretch = 1}}};
  if (recipe.pattern != Pattern::Map) return std::span(all).first(1);
  const bool is_stencil = std::ranges::count(recipe.arguments, ArgumentKind::Region, &ArgumentType::kind) > 0;
  return std::span(all).first(!is_stencil ? 2 : recipe.rank == 1 ? 1 : all.size());
}

Queue worker_queue(const gpu::Variant& variant) {
  // StarPU's own calls can leave an error behind, such as that of an allocation that it went on to retry.
  static_cast<void>(cudaGetLastError());
  return {starpu_cuda_get_local_stream(), scratch, check, variant};
}

void wait_for_kernels() { check(cudaStreamSynchronize(starpu_cuda_get_local_stream())); }

void check_launches() { check(cudaGetLastError()); }

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, starpu_cuda_get_local_stream()));
}

std::shared_ptr<void> borrow_total() {
  return worker_memory().totals.borrow([] {
    void* total = nullptr;
    check(cudaHostAlloc(&total, gpu::largest_accumulator, cudaHostAllocMapped));
    return std::shared_ptr<void>(total, cudaFreeHost);
  });
}

void release_worker_memory() {
  for (WorkerMemory& memory : state().workers) {
    if (memory.scratch != nullptr) cudaFree(memory.scratch);
    memory = {};
  }
}

} // namespace asterism::detail::cuda
