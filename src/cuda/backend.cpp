#include "src/cuda/backend.hpp"

#include "src/cuda/state.hpp"
#include "src/portable/shapes.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>

#include <cuda_runtime_api.h>
#include <starpu.h>

#include <algorithm>
#include <array>
#include <future>
#include <string>

namespace asterism::detail::cuda {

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
  return succeeds(cudaHostRegister(memory, bytes, cudaHostRegisterPortable));
}

void unpin(void* memory) { cudaHostUnregister(memory); }

std::span<const gpu::Variant> variants(const Recipe& recipe) {
  static constexpr std::array<gpu::Variant, 4> all{{{}, {.wide = false}, {.stretch = -1}, {.stretch = 1}}};
  if (recipe.pattern != Pattern::Map) return std::span(all).first(1);
  return std::span(all).first(!portable::has_regions(recipe) ? 2 : recipe.rank == 1 ? 1 : all.size());
}

} // namespace asterism::detail::cuda
