// What the runtime asks of CUDA. A library built without CUDA has no such worker, and links absent.cpp instead.
#pragma once

#include <asterism/codelets/cuda/queue.hpp>

#include <memory>

namespace asterism::detail::cuda {

bool is_built();
// Whether StarPU will find one. This works before it has started.
bool has_device();

// Returns false if the memory could not be pinned.
bool pin(void* memory, std::size_t bytes);
void unpin(void* memory);

// The next four are for a codelet, on its worker's thread.
Queue worker_queue();
void check_launches();
void copy(void* to, const void* from, std::size_t bytes);
// Host memory for one accumulator, which a kernel can write. Drop it on the same thread.
std::shared_ptr<void> borrow_total();

// For when no task is left.
void release_worker_memory();

} // namespace asterism::detail::cuda
