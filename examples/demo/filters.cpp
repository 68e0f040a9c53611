#include "jobs.hpp"
#include "support/pixel.hpp"

#include <cstdio>
#include <numeric>

namespace example {
namespace {

ASTERISM_CONSTANT(int, blur_radius, 6);
constexpr double blur_sigma = 2;

ASTERISM_STRUCT(Weights, { float at[2 * blur_radius + 1]; });

// As it would look on white paper.
ASTERISM_FUNCTION(float, brightness, (Pixel p), {
  const float grey = (float)(299 * p.red + 587 * p.green + 114 * p.blue) / 1000;
  return 255 + (grey - 255) * ((float)p.alpha / 255);
});

ASTERISM_FUNCTION(float, weighted_sum, (ast::Region1D<float> r, Weights weights), {
  float sum = 0;
  for (int offset = -blur_radius; offset <= blur_radius; ++offset) sum += weights.at[offset + blur_radius] * r(offset);
  return sum;
});

ASTERISM_FUNCTION(float, sobel, (ast::Region2D<float> r), {
  const float across = r(-1, 1) + 2 * r(0, 1) + r(1, 1) - r(-1, -1) - 2 * r(0, -1) - r(1, -1);
  const float down = r(1, -1) + 2 * r(1, 0) + r(1, 1) - r(-1, -1) - 2 * r(-1, 0) - r(-1, 1);
  return sqrt(across * across + down * down);
});

ASTERISM_FUNCTION(uint8_t, grey_level, (float level, float gain), { return to_byte(gain * level); });

Image side_by_side(const ast::Matrix<std::uint8_t>& left, const ast::Matrix<std::uint8_t>& right) {
  Image image{left.rows(), 2 * left.cols(), {}};
  image.pixels.reserve(2 * left.size());
  const std::array halves{left.read(), right.read()};
  for (std::size_t row = 0; row < left.rows(); ++row)
    for (const auto& half : halves)
      for (std::size_t col = 0; col < left.cols(); ++col)
        image.pixels.push_back(std::bit_cast<Rgba>(Pixel{half(row, col), half(row, col), half(row, col), 255}));
  return image;
}

Weights gaussian() {
  std::array<double, std::size(Weights{}.at)> bell{};
  for (std::size_t index = 0; index < bell.size(); ++index)
    bell[index] = std::exp(-0.5 * std::pow((static_cast<double>(index) - blur_radius) / blur_sigma, 2));
  Weights weights{};
  const double total = std::reduce(bell.begin(), bell.end());
  std::ranges::transform(bell, weights.at, [&](double height) { return static_cast<float>(height / total); });
  return weights;
}

} // namespace

Image blur_and_find_edges(const Image& image, const std::vector<Place>& probes) {
  const std::size_t rows = image.rows;
  const std::size_t cols = image.cols;
  for (const Place& probe : probes)
    if (probe.row >= rows || probe.col >= cols)
      throw std::runtime_error("a probe is outside the image, which has " + std::to_string(rows) + " rows and " +
                               std::to_string(cols) + " columns");

  ast::Matrix<float> blurred(rows, cols);
  ast::Matrix<float> edges(rows, cols);
  ast::Map(brightness).name("brightness")(blurred, to_matrix(image));
  const auto blur = ast::MapOverlap(weighted_sum).radius(blur_radius).name("blur");
  blur.along_rows()(edges, blurred, gaussian());
  blur.along_cols()(blurred, edges, gaussian());
  ast::MapOverlap(sobel).radius(1, 1).name("edges")(edges, blurred);

  const float strongest = ast::Reduce(ast::maximum).start(1.0f).name("strongest edge")(edges);
  ast::Matrix<std::uint8_t> left(rows, cols);
  ast::Matrix<std::uint8_t> right(rows, cols);
  ast::Map(grey_level).name("picture")(left, blurred, 1.0f);
  ast::Map(grey_level).name("picture")(right, edges, 255 / strongest);

  // The host adds the rows' sums, so that a device needs no doubles.
  ast::Vector<float> row_sums(rows);
  ast::Reduce(std::plus<>{}).name("mean").rows(row_sums, blurred);
  const std::vector<float> sums = row_sums.to_vector();
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  std::printf("Blurred %zu x %zu pixels: mean %.4f\n", cols, rows, total / static_cast<double>(blurred.size()));
  for (const Place& probe : probes)
    std::printf("  row %zu, column %zu: %.4f\n", probe.row, probe.col, blurred.read()(probe.row, probe.col));
  return side_by_side(left, right);
}

} // namespace example
