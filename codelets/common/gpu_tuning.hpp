// What any part of the library may need to know of a GPU's kernels. kernel_shape.hpp has their shapes.
#pragma once

#include <cstddef>

namespace asterism::detail::gpu {

inline constexpr unsigned block_threads = 256;

// Reductions and scans keep one accumulator for each thread in the block's shared memory.
inline constexpr std::size_t largest_accumulator = 1024;

// A way to launch a map or a stencil. The runtime measures several, starting with this one.
struct Variant {
  bool wide = true;                 // where it can, a thread takes several elements that it loads together
  unsigned threads = block_threads; // of an OpenCL work-group
  int stretch = 0;                  // doublings of a stencil block's columns, or of an OpenCL chunk on a CPU

  [[nodiscard]] std::size_t stretched(std::size_t size) const {
    return stretch < 0 ? size >> -stretch : size << stretch;
  }
};

} // namespace asterism::detail::gpu
