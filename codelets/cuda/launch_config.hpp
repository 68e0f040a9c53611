// A kernel's launch as data. Plain C++, so that the runtime can keep and compare it.
#pragma once

#include <cstddef>

struct CUkern_st;

namespace asterism::detail::cuda {

struct Dimensions {
  unsigned x = 1, y = 1, z = 1;

  bool operator==(const Dimensions&) const = default;
};

struct SharedMemory {
  unsigned dynamic_bytes = 0;
  unsigned carveout = 0; // the percentage that it should take from the L1 cache, or 0 to leave that to the driver

  bool operator==(const SharedMemory&) const = default;
};

// All but the parameters.
struct LaunchConfig {
  CUkern_st* kernel = nullptr;
  Dimensions blocks{}, threads{};
  SharedMemory shared{};

  bool operator==(const LaunchConfig&) const = default;
};

struct ParameterBytes {
  const void* address;
  std::size_t size;
};

} // namespace asterism::detail::cuda
