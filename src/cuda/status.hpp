// CUDA's status codes and handles in C++.
#pragma once

#include <asterism/error.hpp>

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

namespace asterism::detail::cuda {

// Clears an error, so that the next task is not blamed for it.
inline bool succeeds(int status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
  return status == cudaSuccess;
}

inline void check(int status) {
  if (!succeeds(status)) throw Error(std::string("CUDA: ") + cudaGetErrorString(static_cast<cudaError_t>(status)));
}

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { succeeds(Destroy(handle)); }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

} // namespace asterism::detail::cuda
