#include "support/harness.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/complex.hpp>
#include <asterism/slice.hpp>

#include <complex>
#include <limits>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(algorithm, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(fill_iota_and_transpose) {
  for_each_cut(6, [] {
    ast::Matrix<int> m(2, 3);
    ast::iota(m, 10, -2);
    ast::fill(ast::strided(ast::flat(m), 4), 7);
    check_elements(m, {7, 8, 6, 4, 7, 0});
    ast::Matrix<int> turned(3, 2);
    ast::transpose(turned, m);
    check_elements(turned, {7, 4, 8, 7, 6, 0});
    check_refused([&] { ast::transpose(m, m); }, {"transpose", "3 x 2", "2 x 3"});
    ast::transpose(ast::slice(turned, 1, 2), ast::slice(turned, 1, 2));
    check_elements(turned, {7, 4, 8, 6, 7, 0});
  });
}

BOOST_AUTO_TEST_CASE(a_transposition_by_squares_may_be_cut_anywhere) {
  const auto check = [](auto zero, size_t rows, size_t cols) {
    using T = decltype(zero);
    const auto in = filled(ast::Matrix<T>(cols, rows), tabulate(rows * cols, [](size_t at) { return at % 251; }));
    const auto expected =
        tabulate(rows * cols, [&](size_t at) { return static_cast<T>((at % cols * rows + at / cols) % 251); });
    for_each_cut(rows * cols, [&] {
      ast::Matrix<T> out(rows, cols);
      ast::transpose(out, in);
      check_elements(out, expected);
    });
  };
  check(std::uint8_t{}, 130, 67);
  check(0L, 17, 100);
}

ASTERISM_FUNCTION(bool, is_over, (int x, int limit), { return x > limit; });

BOOST_AUTO_TEST_CASE(copy_if_keeps_the_order) {
  for (const size_t n : {0UL, 1UL, 1024UL, 50000UL}) {
    const auto xs = random_ints(n, 1);
    const ast::Vector<int> x(xs);
    for (const int limit : {-101, 60, 100}) {
      std::vector<int> expected;
      std::ranges::copy_if(xs, std::back_inserter(expected), [&](int value) { return value > limit; });
      for_each_cut(n, [&] { check_elements(ast::copy_if(x, is_over, limit), expected); });
      for_each_cut(n, [&] { check_elements(ast::copy_if(x, is_over, ast::Vector<int>(n, limit)), expected); });
    }
  }
}

BOOST_AUTO_TEST_CASE(any_number_serves_as_a_condition) {
  for_each_cut(
      3, [] { check_elements(ast::copy_if(ast::Vector{0.5f, 0.f, -1.f}, std::multiplies<>{}, 1.f), {0.5f, -1.f}); });
}

BOOST_AUTO_TEST_CASE(the_first_extreme_wins_and_a_nan_loses) {
  const auto xs = random_ints(100000, 2);
  const ast::Vector<int> x(xs);
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  for_each_cut(xs.size(), [&] {
    const auto [least, index] = ast::min_element(x);
    BOOST_TEST((least == -100 && index == static_cast<size_t>(std::ranges::min_element(xs) - xs.begin())));
    BOOST_TEST(ast::max_element(x).index == static_cast<size_t>(std::ranges::max_element(xs) - xs.begin()));
    BOOST_TEST(ast::max_element(ast::Vector<float>{nan, -3, nan, -2, -2}).index == 3U);
    BOOST_TEST(ast::max_element(ast::Vector<float>{nan, nan}).index == 0U);
    check_refused([] { static_cast<void>(ast::min_element(ast::Vector<int>())); }, {"min_element", "empty"});
  });
}

ASTERISM_FUNCTION(ast::Complex, formula, (ast::Complex a, ast::Complex b), {
  const ast::Complex quotient = ast::cdiv(ast::csub(ast::cmul(a, a), ast::cconj(b)), b);
  return ast::cadd(ast::cexp(ast::csqrt(a)), ast::cscale(ast::clog(quotient), ast::cnorm(b)));
});
ASTERISM_FUNCTION(ast::ComplexF, inverse, (ast::ComplexF z), { return ast::cdivf(ast::cmakef(1, 0), z); });

BOOST_AUTO_TEST_CASE(complex_numbers_match_the_standard_ones) {
  const std::vector<ast::Complex> as{{1, 2}, {-4, 0}, {0, 0}, {-0.5, -3}};
  for_each_cut(as.size(), [&] {
    ast::Vector<ast::Complex> z(as);
    ast::Map(formula)(z, z, ast::Complex{0.5, -1});
    for (size_t i = 0; i < as.size(); ++i) {
      const std::complex<double> a(as[i].re, as[i].im);
      const std::complex<double> b(0.5, -1);
      const auto expected = std::exp(std::sqrt(a)) + std::log((a * a - std::conj(b)) / b) * std::norm(b);
      BOOST_TEST(std::abs(std::complex(z.read()[i].re, z.read()[i].im) - expected) < 1e-13);
    }
    ast::Vector<ast::ComplexF> huge{{0, 0x1p100f}};
    ast::Map(inverse)(huge, huge);
    check_elements(huge, {{0, -0x1p-100f}});
  });
}

BOOST_AUTO_TEST_SUITE_END()
