// What the runtime asks of CUDA. A library built without CUDA has no such worker, and links absent.cpp instead.
#pragma once

#include "src/backend.hpp"
#include "src/matrix_product.hpp"

#include <asterism/codelets/cuda/queue.hpp>
#include <asterism/detail/recipe.hpp>

#include <memory>
#include <span>
#include <string>

namespace asterism::detail::cuda {

// The Runtime's part. Only this folder sees inside, since that takes CUDA's headers.
struct State;
std::shared_ptr<State> make_state();
State& state();

// Null without CUDA.
std::unique_ptr<Backend> make_backend();

bool is_built();
std::size_t multiprocessors_of_worker(int worker);
// What no program has taken.
std::size_t free_bytes_of_worker(int worker);
std::string name_of_worker(int worker);
// Of the devices that this process sees, in their order. StarPU need not be running.
std::vector<std::string> bus_addresses();
// Likewise. Throws with the driver's reason if there are none.
std::vector<std::string> device_names();

// Empty if there are devices, and NVRTC can build for them all. StarPU need not be running.
std::string why_no_nvrtc();

// Returns false if the memory could not be pinned.
bool pin(void* memory, std::size_t bytes);
void unpin(void* memory);

// The ways to launch that call that are worth measuring.
std::span<const gpu::Variant> variants(const Recipe& recipe);

// For a codelet, on its worker's thread.
Queue worker_queue(const gpu::Variant& variant);
void copy(void* to, const void* from, std::size_t bytes);
// Returns false if there is no cuBLAS.
bool multiply_with_cublas(const ProductRows& rows, const Piece& piece, const Queue& queue);

// Of all workers so far.
std::size_t graph_launches();

// For when no task is left.
void release_worker_memory();

} // namespace asterism::detail::cuda
