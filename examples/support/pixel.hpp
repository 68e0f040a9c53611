// An image as a container that every device can work on.
#pragma once

#include "support/image_files.hpp"

#include <asterism/asterism.hpp>

#include <algorithm>

namespace ast = asterism;

namespace example {

ASTERISM_STRUCT(Pixel, { uint8_t red, green, blue, alpha; });

ASTERISM_FUNCTION(uint8_t, to_byte, (float level), { return (uint8_t)rint(min(max(level, 0.0f), 255.0f)); });

inline ast::Matrix<Pixel> to_matrix(const Image& image) {
  ast::Matrix<Pixel> matrix(image.rows, image.cols);
  std::ranges::transform(image.pixels, matrix.write().begin(), [](Rgba pixel) { return std::bit_cast<Pixel>(pixel); });
  return matrix;
}

inline Image to_image(const ast::Matrix<Pixel>& matrix) {
  Image image{matrix.rows(), matrix.cols(), std::vector<Rgba>(matrix.size())};
  std::ranges::transform(matrix.read(), image.pixels.begin(), [](Pixel pixel) { return std::bit_cast<Rgba>(pixel); });
  return image;
}

} // namespace example
