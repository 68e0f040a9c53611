#include "support/harness.hpp"

#include <asterism/map_pool.hpp>
#include <asterism/slice.hpp>
#include <asterism/tensor.hpp>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(map_pool, UsesEveryDevice)

// Each reads a window's two far corners, with unlike weights.
ASTERISM_FUNCTION(int, corners1, (ast::Pool1D<int> p), { return p(0) + 3 * p(p.size - 1); });
ASTERISM_FUNCTION(int, corners2, (ast::Pool2D<int> p, int extra),
                  { return p(0, 0) + 3 * p(p.extent[0] - 1, p.extent[1] - 1) + extra; });
ASTERISM_FUNCTION(int, corners3, (ast::Pool3D<int> p), { return p(0, 0, 0) + 3 * p(1, 2, 3); });
ASTERISM_FUNCTION(int, corners4, (ast::Pool4D<int> p), { return p(0, 0, 0, 0) + 3 * p(1, 0, 2, 1) + (int)p.size; });

BOOST_AUTO_TEST_CASE(windows_may_touch_overlap_or_leave_gaps) {
  constexpr size_t rows = 23;
  constexpr size_t cols = 17;
  const auto xs = random_ints(rows * cols, 1);
  const auto m = filled(ast::Matrix<int>(rows, cols), xs);
  for (const auto& sizes : {std::array<size_t, 2>{2, 2}, {7, 1}, {2, 5}, {17, 100}}) {
    const size_t window = sizes[0];
    const size_t stride = sizes[1];
    const auto count = [&](size_t extent) { return (extent - window) / stride + 1; };
    for_each_cut(count(rows) * count(cols), [&] {
      ast::Vector<int> line(count(xs.size()));
      ast::MapPool(corners1).window(window).stride(stride)(line, ast::flat(m));
      check_elements(line,
                     tabulate(line.size(), [&](size_t i) { return xs[i * stride] + 3 * xs[i * stride + window - 1]; }));
      ast::Matrix<int> out(count(rows), count(cols));
      ast::MapPool(corners2).window(window, window).stride(stride, stride)(out, m, 4);
      check_elements(out, tabulate(out.size(), [&](size_t at) {
                       const size_t corner = (at / out.cols() * cols + at % out.cols()) * stride;
                       return xs[corner] + 3 * xs[corner + (window - 1) * (cols + 1)] + 4;
                     }));
    });
  }
}

BOOST_AUTO_TEST_CASE(three_and_four_axes) {
  const auto xs = random_ints(5UL * 6 * 9, 2);
  const auto t = filled(ast::Tensor3<int>(5, 6, 9), xs);
  const auto u = filled(ast::Tensor4<int>(5, 2, 3, 9), xs);
  for_each_cut(8, [&] {
    ast::Tensor3<int> three(2, 2, 2);
    ast::MapPool(corners3).window(2, 3, 4)(three, t);
    check_elements(three, tabulate(8, [&](size_t at) {
                     const size_t corner = at / 4 * 108 + at / 2 % 2 * 27 + at % 2 * 4;
                     return xs[corner] + 3 * xs[corner + 54 + 18 + 3];
                   }));
    ast::Tensor4<int> four(4, 2, 1, 2);
    ast::MapPool(corners4).window(2, 1, 3, 2).stride(1, 1, 1, 7)(four, u);
    check_elements(four, tabulate(16, [&](size_t at) {
                     const size_t corner = at / 2 * 27 + at % 2 * 7;
                     return xs[corner] + 3 * xs[corner + 54 + 18 + 1] + 12;
                   }));
  });
}

BOOST_AUTO_TEST_CASE(in_place_and_misuse) {
  for_each_cut(3, [] {
    const auto pool = ast::MapPool(corners1);
    ast::Vector<int> v{1, 2, 3, 4};
    pool.window(2).stride(1)(ast::slice(v, 1, 3), v);
    ast::Vector<int> none;
    pool.window(5)(none, v);
    check_refused([&] { pool.window(2)(v, v); }, {"MapPool", "2 windows", "shape 4"});
    check_refused([&] { pool(v, v); }, {".window()", "0 numbers"});
    check_refused([&] { pool.window(1).stride(0)(v, v); }, {".stride()", "at least 1"});
    check_refused([&] { pool.window(-1)(v, v); }, {".window()", "at least 1"});
    check_elements(v, {1, 7, 11, 15});
  });
}

BOOST_AUTO_TEST_SUITE_END()
