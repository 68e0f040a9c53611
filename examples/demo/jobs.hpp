// The demo's two jobs. Each prints a few figures and returns a picture.
#pragma once

#include "support/image_files.hpp"

namespace example {

struct Place {
  std::size_t row, col;
};

// The blurred image beside its edges. Prints the blur's value at each probe.
Image blur_and_find_edges(const Image& image, const std::vector<Place>& probes);

// A plate with cold borders and three heaters.
Image heat_a_plate();

} // namespace example
