#include "calls.hpp"

namespace benchmark {
namespace {

using Floats = ast::Matrix<float>;
using Bytes = ast::Matrix<std::uint8_t>;
using ast::MapOverlap;

ASTERISM_FUNCTION(int, steps_to_escape, (ast::Index2D at, float height), {
  const ast::ComplexF c = ast::cmakef((float)at.col / 400 - 2.05f, (float)at.row / height * 2.6f - 1.3f);
  ast::ComplexF z = c;
  int steps = 1;
  for (; steps < 500 && ast::cnormf(z) <= 4; ++steps) z = ast::caddf(ast::cmulf(z, z), c);
  return steps < 500 ? 1 : 2;
});

ASTERISM_FUNCTION(double, heat_3d, (ast::Region3D<double> r), {
  return 0.4 * r(0, 0, 0) + 0.1 * (r(-1, 0, 0) + r(1, 0, 0) + r(0, -1, 0) + r(0, 1, 0) + r(0, 0, -1) + r(0, 0, 1));
});

ASTERISM_FUNCTION(float, sobel, (ast::Region2D<float> r), {
  const float across = r(-1, 1) + 2 * r(0, 1) + r(1, 1) - r(-1, -1) - 2 * r(0, -1) - r(1, -1);
  const float down = r(1, -1) + 2 * r(1, 0) + r(1, 1) - r(-1, -1) - 2 * r(-1, 0) - r(-1, 1);
  return sqrt(across * across + down * down);
});

ASTERISM_FUNCTION(float, bilateral, (ast::Region2D<float> r), {
  float sum = 0;
  float weights = 0;
  for (int down = -3; down <= 3; ++down)
    for (int across = -3; across <= 3; ++across) {
      const float step = r(down, across) - r(0, 0);
      const float weight = exp(-8 * step * step - (float)(down * down + across * across) / 8);
      sum += weight * r(down, across);
      weights += weight;
    }
  return sum / weights;
});

ASTERISM_FUNCTION(uint8_t, median, (ast::Region2D<uint8_t> patch), {
  int found = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    int at_least = 0;
    for (int down = -2; down <= 2; ++down)
      for (int across = -2; across <= 2; ++across) at_least += patch(down, across) >= found + bit ? 1 : 0;
    found += at_least > 12 ? bit : 0;
  }
  return (uint8_t)found;
});

ASTERISM_FUNCTION(float, dilated, (ast::Region2D<float> r), {
  float largest = r(0, 0);
  for (int down = -3; down <= 3; ++down)
    for (int across = -3; across <= 3; ++across) largest = max(largest, r(down, across));
  return largest;
});

ASTERISM_FUNCTION(uint8_t, life, (ast::Region2D<uint8_t> r), {
  const int around = r(-1, -1) + r(-1, 0) + r(-1, 1) + r(0, -1) + r(0, 1) + r(1, -1) + r(1, 0) + r(1, 1);
  return (around | r(0, 0)) == 3 ? 1 : 0;
});

ASTERISM_FUNCTION(float, largest_of_four, (ast::Pool2D<float> p),
                  { return max(max(p(0, 0), p(0, 1)), max(p(1, 0), p(1, 1))); });

ASTERISM_FUNCTION(float, row_by_column, (ast::Row<float> row, ast::Col<float> column), {
  float sum = 0;
  for (size_t k = 0; k < row.size; ++k) sum += row(k) * column(k);
  return sum;
});

ASTERISM_FUNCTION(float, row_by_vector, (ast::Row<float> row, ast::Vec<float> x), {
  float sum = 0;
  for (size_t k = 0; k < row.size; ++k) sum += row(k) * x(k);
  return sum;
});

Run mandelbrot(std::size_t rows) {
  const auto height = static_cast<float>(rows);
  const auto call = [=](const Way& way, ast::Matrix<int>& out) {
    with(way, ast::Map(steps_to_escape))(out, ast::indices(rows, 1024), height);
  };
  const auto by_hand = [=](std::size_t at) { return steps_to_escape({at / 1024, at % 1024}, height); };
  return writing(call, by_hand, ast::Matrix<int>(rows, 1024));
}

Run heat(std::size_t planes) {
  using Cube = ast::Tensor3<double>;
  const auto by_hand = [=](std::size_t at, const auto& cube) {
    return heat_3d(Patch<double, 3>(cube, {static_cast<long>(planes), 128, 128}, at, 1).region);
  };
  return writing(calling(MapOverlap(heat_3d).radius(1, 1, 1)), by_hand, Cube(planes, 128, 128),
                 filled(Cube(planes, 128, 128)));
}

Run pooling(std::size_t rows) {
  const auto by_hand = [](std::size_t at, const auto& grid) {
    const std::size_t corner = at / 1024 * 4096 + at % 1024 * 2;
    return std::max({grid[corner], grid[corner + 1], grid[corner + 2048], grid[corner + 2049]});
  };
  return writing(calling(ast::MapPool(largest_of_four).window(2, 2)), by_hand, Floats(rows, 1024),
                 filled(Floats(2 * rows, 2048)));
}

Run matrix_product(std::size_t rows) {
  static constexpr std::size_t side = 600;
  const auto call = [](const Way& way, Floats& out, const Floats& a, const Floats& b) {
    with(way, ast::Map(row_by_column))(out, ast::rows(a), ast::cols(b));
  };
  const auto by_hand = [](std::size_t at, const auto& a, const auto& b) {
    return row_by_column({&a[at / side * side], side}, {&b[at % side], side, side});
  };
  return writing(call, by_hand, Floats(rows, side), filled(Floats(rows, side)), filled(Floats(side, side)));
}

Run matrix_by_vector(std::size_t rows) {
  using Column = ast::Vector<float>;
  static constexpr std::size_t cols = 2000;
  const auto call = [](const Way& way, Column& out, const Floats& a, const Column& x) {
    with(way, ast::Map(row_by_vector))(out, ast::rows(a), ast::whole(x));
  };
  const auto by_hand = [](std::size_t at, const auto& a, const auto& x) {
    return row_by_vector({&a[at * cols], cols}, {x.data(), cols});
  };
  return writing(call, by_hand, Column(rows), filled(Floats(rows, cols)), filled(Column(cols)));
}

} // namespace

std::vector<Program> grid_programs() {
  const auto with_rows = [](const char* name, std::size_t rows, auto make) {
    return Program{name, [=](int halvings) -> Run { return make(std::max<std::size_t>(rows >> halvings, 4)); }};
  };
  return {
      with_rows("mandelbrot", 1024, mandelbrot),
      with_rows("heat-3d", 256, heat),
      with_rows("sobel", 2048, [](size_t rows) { return filtering<Floats>(sobel, 1, rows, 2048); }),
      with_rows("bilateral", 1024, [](size_t rows) { return filtering<Floats>(bilateral, 3, rows, 1024); }),
      with_rows("median", 1024, [](size_t rows) { return filtering<Bytes>(median, 2, rows, 2048, 256); }),
      with_rows("dilation", 2048, [](size_t rows) { return filtering<Floats>(dilated, 3, rows, 2048); }),
      with_rows("life", 4096, [](size_t rows) { return filtering<Bytes>(life, 1, rows, 4096, 2); }),
      with_rows("max-pooling", 2048, pooling),
      with_rows("matrix-product", 1024, matrix_product),
      with_rows("matrix-vector", 4096, matrix_by_vector),
  };
}

} // namespace benchmark
