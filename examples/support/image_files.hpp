// PNG and JPEG files. Both functions throw std::runtime_error with the file's name and the cause.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace example {

struct Rgba {
  std::uint8_t red, green, blue, alpha;
};

struct Image {
  std::size_t rows = 0, cols = 0;
  std::vector<Rgba> pixels;
};

inline constexpr std::size_t most_pixels = std::size_t{1} << 28;

// A photograph comes back upright, as its camera's note asks.
Image read_image(const std::string& path);

void write_png(const std::string& path, const Image& image);

} // namespace example
