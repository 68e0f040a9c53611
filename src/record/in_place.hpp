// Whether a red-black sweep could do without its temporary. It is recorded with one, so that it can be cut and shared
// like any stencil, and only a batch leaves that out.
#pragma once

#include <asterism/detail/call.hpp>

namespace asterism::detail {

// The arguments with which such a call starts.
namespace sweep {
inline constexpr std::size_t output = 0, kept = 1, input = 2;
} // namespace sweep

// Whether no cell reads another of its own colour, and the lines are long enough to gain. The call must have been
// checked.
bool can_be_in_place(const Call& call, const Grid& grid);

} // namespace asterism::detail
