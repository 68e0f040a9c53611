// The Paje format, which ViTE and pj_dump read.
#pragma once

#include "src/trace/recording.hpp"

#include <iosfwd>
#include <span>

namespace asterism::detail::trace {

// One recording for each rank, in order. Times are written in milliseconds.
void write_paje(std::ostream& file, std::span<const Recording> ranks);

} // namespace asterism::detail::trace
