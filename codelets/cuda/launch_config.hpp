// A kernel's launch as data. Plain C++, so that the runtime can keep and compare it.
#pragma once

#include <cstddef>

struct CUkern_st;

namespace asterism::detail::cuda {

// All but the parameters.
struct LaunchConfig {
  CUkern_st* kernel = nullptr;
  unsigned blocks = 1, threads = 1;
  unsigned carveout = 0; // the percentage of the L1 cache to be shared memory, or 0 to leave that to the driver

  bool operator==(const LaunchConfig&) const = default;
};

struct ParameterBytes {
  const void* address;
  std::size_t size;
};

} // namespace asterism::detail::cuda
