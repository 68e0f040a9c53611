// How a launch divides a stencil's grid, or some lines, among work-groups.
#pragma once

#include <asterism/codelets/common/kernel_shape.hpp>

namespace asterism::detail::portable {

// Below this many elements a thread takes only one, since the function may be costly.
inline constexpr std::size_t least_elements_to_batch = std::size_t{1} << 19;

gpu::StencilTiling stencil_tiling(const Grid& grid, int rank, const gpu::KernelShape& shape,
                                  const gpu::Variant& variant);
// Of a range of whole planes. A work-group computes one.
std::size_t patches_of(std::size_t elements, const Grid& grid, int rank, const gpu::KernelShape& shape,
                       const gpu::StencilTiling& tiling);

// Long lines are cut into parts if they are too few to fill the device.
struct LineLaunch {
  bool along;        // a work-group takes one part. Otherwise a thread does, beside those of the next lines
  std::size_t part;  // its operands
  std::size_t parts; // of a whole line
};

LineLaunch line_launch(const Grid& grid, bool may_go_along, std::size_t lines, std::size_t lines_of_a_group);

} // namespace asterism::detail::portable
