#include "support/harness.hpp"

#include <asterism/slice.hpp>
#include <asterism/tensor.hpp>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(map, UsesEveryDevice)

ASTERISM_FUNCTION(int, axpy, (int x, int y, int a), { return a * x + y; });

BOOST_AUTO_TEST_CASE(elements_and_values) {
  for (const size_t n : {1UL, 5UL, 33UL, 1025UL, (1UL << 21) + 7}) {
    const auto xs = random_ints(n, 1);
    const auto ys = random_ints(n, 2);
    const auto expected = tabulate(n, [&](size_t i) { return 3 * xs[i] + ys[i]; });
    for_each_cut(n, [&] {
      const ast::Vector<int> x(xs);
      ast::Vector<int> y(ys);
      ast::Vector<int> out(n);
      ast::Map(axpy)(out, x, y, 3);
      ast::Map(axpy)(y, x, y, 3);
      check_elements(out, expected);
      check_elements(y, expected);
    });
  }
}

BOOST_AUTO_TEST_CASE(one_container_as_several_arguments) {
  for_each_cut(4, [] {
    ast::Vector<int> v{1, 2, 3, 4};
    ast::Map(axpy)(v, v, v, 10);
    check_elements(v, {11, 22, 33, 44});
  });
}

BOOST_AUTO_TEST_CASE(empty_shapes_write_nothing) {
  for_each_cut(6, [] {
    ast::Vector<int> some(6, 1);
    ast::Map(axpy)(some, some, some, 1);
    ast::Vector<int> none;
    ast::Map(axpy)(none, none, none, 1);
    for (const size_t rows : {size_t{0}, size_t{5}}) {
      ast::Matrix<int> matrix(rows, 5 - rows);
      ast::Map(axpy)(ast::flat(matrix), ast::flat(matrix), none, 1);
      BOOST_TEST(matrix.to_vector().empty());
    }
    check_elements(some, std::vector(6, 2));
  });
}

ASTERISM_FUNCTION(size_t, code2, (ast::Index2D at), { return 100 * at.row + at.col; });
ASTERISM_FUNCTION(size_t, code3, (ast::Index3D at, ast::Ten3<int> t),
                  { return (size_t)t(at.i, at.j, at.k) + t.size + t.extent[1]; });
ASTERISM_FUNCTION(size_t, code4, (ast::Index4D at, ast::Ten4<int> t),
                  { return (size_t)t(at.i, at.j, at.k, at.l) + t.extent[3]; });

BOOST_AUTO_TEST_CASE(indices_and_whole_tensors) {
  const auto count = tabulate(60, [](size_t i) { return static_cast<int>(i); });
  for_each_cut(60, [&] {
    ast::Matrix<size_t> matrix(6, 10);
    ast::Tensor3<size_t> three(3, 4, 5);
    ast::Tensor4<size_t> four(2, 3, 5, 2);
    ast::Map(code2)(matrix, ast::indices(6, 10));
    ast::Map(code3)(three, ast::indices(3, 4, 5), ast::whole(filled(ast::Tensor3<int>(3, 4, 5), count)));
    ast::Map(code4)(four, ast::indices(2, 3, 5, 2), ast::whole(filled(ast::Tensor4<int>(2, 3, 5, 2), count)));
    check_elements(matrix, tabulate(60, [](size_t i) { return i / 10 * 100 + i % 10; }));
    check_elements(three, tabulate(60, [](size_t i) { return i + 64; }));
    check_elements(four, tabulate(60, [](size_t i) { return i + 2; }));
  });
}

ASTERISM_FUNCTION(int, mirrored, (size_t i, ast::Vec<int> v), { return v.size == 0 ? -1 : v(v.size - 1 - i); });

BOOST_AUTO_TEST_CASE(an_output_that_is_also_whole_acts_as_if_copied) {
  for (const size_t n : {7UL, 700001UL}) {
    const auto values = random_ints(n, 3);
    for_each_cut(n, [&] {
      ast::Vector<int> v(values);
      ast::Map(mirrored)(v, ast::indices(n), ast::whole(v));
      check_elements(v, {values.rbegin(), values.rend()});
      ast::Map(mirrored)(v, ast::indices(n), ast::whole(ast::Vector<int>()));
      check_elements(v, std::vector(n, -1));
    });
  }
}

ASTERISM_FUNCTION(int, product_entry, (ast::Index2D at, ast::Row<int> a, ast::Mat<int> b), {
  int sum = 0;
  for (size_t k = 0; k < a.size && k < b.rows; ++k) sum += a(k) * b(k, at.col % b.cols);
  return sum;
});
ASTERISM_FUNCTION(int, row_sum, (ast::Row<int> row), {
  int sum = 0;
  for (size_t j = 0; j < row.size; ++j) sum += row(j);
  return sum;
});

BOOST_AUTO_TEST_CASE(rows_follow_the_first_index) {
  for_each_cut(6, [] {
    const auto a = filled(ast::Matrix<int>(3, 2), std::vector{1, 2, 3, 4, 5, 6});
    const auto b = filled(ast::Matrix<int>(2, 2), std::vector{1, 10, 100, 1000});
    auto product = a;
    ast::Map(product_entry)(product, ast::indices(3, 2), ast::rows(product), ast::whole(b));
    check_elements(product, {201, 2010, 403, 4030, 605, 6050});
    ast::Vector<int> sums(3);
    ast::Map(row_sum)(sums, ast::rows(a));
    check_elements(sums, {3, 7, 11});
    ast::Map(row_sum)(sums, ast::rows(ast::Matrix<int>(3, 0)));
    check_elements(sums, {0, 0, 0});
  });
}

ASTERISM_FUNCTION(bool, differs, (bool a, bool b, bool inverted), { return (a != b) != inverted; });

BOOST_AUTO_TEST_CASE(bool_elements_and_builtin_functions) {
  for_each_cut(4, [] {
    const ast::Vector<bool> a{false, false, true, true};
    ast::Vector<bool> b{false, true, false, true};
    ast::Map(differs)(b, a, b, true);
    check_elements(b, {true, false, false, true});
    ast::Vector<double> larger(4);
    ast::Map(ast::maximum)(larger, ast::Vector<int>{1, -2, 3, -4}, -2.5);
    check_elements(larger, {1, -2, 3, -2.5});
  });
}

BOOST_AUTO_TEST_SUITE_END()
