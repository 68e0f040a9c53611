#include "support/harness.hpp"

#include <asterism/blas.hpp>
#include <asterism/block.hpp>
#include <asterism/complex.hpp>
#include <asterism/slice.hpp>

#include <dlfcn.h>

#include <complex>
#include <limits>

using std::size_t;
namespace blas = ast::blas;

BOOST_FIXTURE_TEST_SUITE(linear_algebra, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(level_one) {
  for_each_cut(3, [] {
    ast::Vector<float> x{1, -2, 2};
    ast::Vector<float> y{4, 5, -6};
    BOOST_TEST(blas::dot(x, y) == -18);
    BOOST_TEST(blas::asum(y) == 15);
    BOOST_TEST(blas::nrm2(x) == 3);
    BOOST_TEST(blas::iamax(x) == 1U);
    ast::Scalar<float> square;
    blas::dot(square, x, x);
    blas::axpy(y, square, x);
    blas::scal(x, 2);
    check_elements(y, {13, -13, 12});
    blas::rot(x, y, 0.5f, 2);
    blas::swap(x, y);
    check_elements(y, {27, -28, 26});
    check_elements(x, {2.5f, 1.5f, -2});
    for (const float scale : {0x1p100f, 0x1p-100f, 0.0f})
      BOOST_TEST(blas::nrm2(ast::Vector<float>{3 * scale, 4 * scale}) == 5 * scale);
  });
}

BOOST_AUTO_TEST_CASE(level_one_on_complex_numbers) {
  for_each_cut(2, [] {
    const ast::Vector<ast::Complex> x{{1, 2}, {0, -2}};
    ast::Vector<ast::Complex> y{{3, 0}, {1, 1}};
    BOOST_TEST((blas::dot(x, y) == ast::Complex{1, -4}));
    BOOST_TEST((blas::dotu(x, y) == ast::Complex{5, 4}));
    BOOST_TEST(blas::nrm2(x) == 3);
    blas::axpy(y, ast::Complex{0, 1}, x);
    blas::scal(y, 2);
    check_elements(y, {{2, 2}, {6, 2}});
  });
}

BOOST_AUTO_TEST_CASE(products_match_plain_loops) {
  for (const auto& sizes : {std::array<size_t, 3>{1, 1, 1}, {4, 0, 3}, {5, 300, 7}, {30, 9, 1100}}) {
    const size_t rows = sizes[0];
    const size_t inner = sizes[1];
    const size_t cols = sizes[2];
    const auto as = random_ints(rows * inner, 1, 9);
    const auto bs = random_ints(inner * cols, 2, 9);
    const auto a = filled(ast::Matrix<float>(rows, inner), as);
    const auto b = filled(ast::Matrix<float>(inner, cols), bs);
    const auto product = [&](size_t at) {
      int sum = 0;
      for (size_t k = 0; k < inner; ++k) sum += as[at / cols * inner + k] * bs[k * cols + at % cols];
      return static_cast<float>(sum);
    };
    for_each_cut(rows * cols, [&] {
      ast::Matrix<float> c(rows, cols, std::numeric_limits<float>::quiet_NaN());
      blas::gemm(c, 2, a, b, 0);
      blas::gemm(c, 1, a, b, 3);
      check_elements(c, tabulate(c.size(), [&](size_t at) { return 7 * product(at); }));
      ast::Vector<float> y(rows, 1);
      blas::gemv(y, 2, a, ast::strided(ast::flat(b), static_cast<std::ptrdiff_t>(cols)), 5);
      check_elements(y, tabulate(rows, [&](size_t row) { return 2 * product(row * cols) + 5; }));
    });
  }
}

BOOST_AUTO_TEST_CASE(transposed_factors) {
  for_each_cut(6, [] {
    const auto wide = filled(ast::Matrix<float>(2, 3), std::array{1, 2, 3, 4, 5, 6});
    const auto tall = filled(ast::Matrix<float>(3, 2), std::array{1, 0, -1, 2, 0, 3});
    ast::Vector<float> y(3, 1);
    blas::gemv(y, 2, blas::transposed(wide), ast::Vector<float>{1, 10}, 1);
    check_elements(y, {83, 105, 127});
    ast::Matrix<float> large(3, 3);
    blas::gemm(large, blas::transposed(wide), blas::transposed(tall));
    check_elements(large, {1, 7, 12, 2, 8, 15, 3, 9, 18});
    ast::Matrix<float> small(2, 2);
    blas::gemm(small, wide, blas::transposed(wide));
    check_elements(small, {14, 32, 32, 77});
    check_refused([&] { blas::gemm(small, blas::transposed(wide), tall); }, {"gemm", "3 x 2"});
  });
}

BOOST_AUTO_TEST_CASE(outer_products_and_rotations) {
  for_each_cut(2, [] {
    ast::Matrix<ast::Complex> a(1, 2, {1, 0});
    const ast::Vector<ast::Complex> x{{0, 1}};
    const ast::Vector<ast::Complex> y{{0, 1}, {3, 0}};
    blas::ger(a, 2, x, y);
    check_elements(a, {{3, 0}, {1, 6}});
    blas::geru(a, 2, x, y);
    check_elements(a, {{1, 0}, {1, 12}});
    check_refused([&] { blas::ger(a, 1, y, y); }, {"ger"});
  });
  const auto [c, s, r] = blas::rotg(3.0, -4.0);
  BOOST_TEST((c == -0.6 && s == 0.8 && r == -5));
  BOOST_TEST(blas::rotg(0.0, 0.0).c == 1);
}

BOOST_AUTO_TEST_CASE(a_product_may_replace_its_factor_but_must_fit) {
  for_each_cut(4, [] {
    auto m = filled(ast::Matrix<float>(2, 2), std::array{1, 2, 3, 4});
    blas::gemm(m, m, m);
    check_refused([&] { blas::gemm(m, m, ast::Matrix<float>(3, 2)); }, {"gemm", "2 x 2", "3 x 2"});
    check_refused([&] { blas::gemm(m, 1, m, ast::Matrix<float>(2, 3), 1); }, {"gemm", "2 x 2", "2 x 3"});
    check_elements(m, {7, 10, 15, 22});
  });
}

namespace {

// Whole numbers add up exactly in any order.
template <class T>
void check_large_products(const char* library) {
  constexpr size_t m = 70;
  constexpr size_t k = 90;
  constexpr size_t n = 50;
  const auto numbers = [](size_t count, unsigned seed) {
    const auto parts = random_ints(2 * count, seed, 9);
    return tabulate(count, [&](size_t at) {
      if constexpr (std::is_arithmetic_v<T>) return static_cast<T>(parts[at]);
      else return T(parts[at], parts[count + at]);
    });
  };
  const auto as = numbers(m * k, 1);
  const auto bs = numbers(k * n, 2);
  const auto expected = tabulate(m * n, [&](size_t at) {
    T sum = 0;
    for (size_t step = 0; step < k; ++step) sum += as[at / n * k + step] * bs[step * n + at % n];
    return sum;
  });
  const auto turned = [](const std::vector<T>& cells, size_t rows, size_t cols) {
    return filled(ast::Matrix<T>(cols, rows),
                  tabulate(cells.size(), [&](size_t at) { return cells[at % rows * cols + at / rows]; }));
  };
  for_each_cut(m * n, [&] {
    ast::Matrix<T> c(m + 1, n, std::numeric_limits<float>::quiet_NaN());
    blas::gemm(ast::slice(c, 1, m), filled(ast::Matrix<T>(m, k), as), blas::transposed(turned(bs, k, n)));
    check_elements(ast::slice(c, 1, m), expected);
    blas::gemm(ast::slice(c, 0, m), blas::transposed(turned(as, m, k)), filled(ast::Matrix<T>(k, n), bs));
    check_elements(ast::slice(c, 0, m), expected);
  });
  if (library != nullptr && dlopen(library, RTLD_NOW | RTLD_NOLOAD) == nullptr)
    BOOST_TEST(dlopen(library, RTLD_NOW) == nullptr, library << " is installed, but was not used");
}

} // namespace

BOOST_AUTO_TEST_CASE(large_products_use_the_vendors_routines) {
  const char* const shape = std::getenv("ASTERISM_OPENCL_KERNELS"); // NOLINT(concurrency-mt-unsafe)
  const char* const library = is_under_test(ast::Device::Cpu)                        ? "libopenblas.so.0"
                              : shape != nullptr && shape == std::string_view("gpu") ? "libclblast.so.1"
                                                                                     : nullptr;
  check_large_products<float>(library);
  check_large_products<std::complex<double>>(library);
}

BOOST_AUTO_TEST_CASE(standard_complex_numbers_reach_every_device) {
  using Z = std::complex<double>;
  for_each_cut(2, [] {
    const ast::Vector<Z> x{{1, 2}, {0, -2}};
    ast::Vector<Z> y{{3, 0}, {1, 1}};
    ast::Scalar<Z> product;
    blas::dot(product, x, y);
    BOOST_TEST((product.get() == Z(1, -4) && blas::dotu(x, y) == Z(5, 4) && blas::nrm2(x) == 3));
    blas::axpy(y, Z(0, 1), x);
    blas::scal(y, product);
    blas::scal(y, std::complex<float>(0, 1));
    check_elements(y, {{3, 5}, {11, 7}});
  });
}

BOOST_AUTO_TEST_CASE(blocks_are_factors) {
  for_each_cut(2, [] {
    auto m = filled(ast::Matrix<int>(2, 4), std::array{1, 2, 3, 4, 5, 6, 7, 8});
    const auto left = ast::block(m, {0, 0}, {2, 2});
    const auto right = ast::block(m, {0, 2}, {2, 2});
    ast::Vector<int> y(2);
    blas::gemv(y, right, ast::Vector{1, 10});
    check_elements(y, {43, 87});
    blas::gemm(left, left, blas::transposed(right));
    ast::transpose(right, right);
    check_elements(m, {11, 23, 3, 7, 39, 83, 4, 8});
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(blas_on_std_complex, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  using Z = std::complex<double>;
  const ast::Vector<Z> x{Z(0, 1), Z(2, -2)};
  BOOST_TEST(ast::blas::dot(x, x) == Z(9));
  BOOST_TEST(ast::blas::dotu(x, x) == Z(-1, -8));
  BOOST_TEST(ast::blas::nrm2(x) == 3);
  BOOST_TEST(ast::blas::asum(x) == 5);
}
