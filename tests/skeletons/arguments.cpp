// cols(), outputs(), lazy() and Scalar.
#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/lazy.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/outputs.hpp>
#include <asterism/scan.hpp>
#include <asterism/slice.hpp>

#include <numeric>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(arguments, UsesEveryDevice)

ASTERISM_FUNCTION(int, row_times_col, (ast::Row<int> row, ast::Col<int> col), {
  int sum = 0;
  for (size_t k = 0; k < col.size; ++k) sum += row(k) * col(k);
  return sum;
});
ASTERISM_FUNCTION(int, last_of, (ast::Col<int> col), { return col(col.size - 1); });

BOOST_AUTO_TEST_CASE(rows_and_cols_make_a_product) {
  const auto as = random_ints(5UL * 7, 1);
  const auto bs = random_ints(7UL * 9, 2);
  const auto a = filled(ast::Matrix<int>(5, 7), as);
  const auto b = filled(ast::Matrix<int>(7, 9), bs);
  for_each_cut(45, [&] {
    ast::Matrix<int> c(5, 9);
    ast::Map(row_times_col)(c, ast::rows(a), ast::cols(b));
    check_elements(c, tabulate(45, [&](size_t at) {
                     int sum = 0;
                     for (size_t k = 0; k < 7; ++k) sum += as[at / 9 * 7 + k] * bs[k * 9 + at % 9];
                     return sum;
                   }));
    BOOST_TEST(ast::MapReduce(last_of, std::plus<>{})(ast::cols(b)) == std::accumulate(bs.end() - 9, bs.end(), 0));
    check_refused([&] { ast::Map(row_times_col)(c, ast::rows(a), ast::cols(a)); },
                  {"argument 3", "5 x 7", "5 x 9", "cols()"});
  });
}

ASTERISM_STRUCT(Parts, {
  uint8_t low;
  double half;
  int negated;
});
ASTERISM_FUNCTION(Parts, parts_of, (int x), {
  const Parts parts = {(uint8_t)x, x / 2.0, -x};
  return parts;
});
ASTERISM_STRUCT(Both, { int first, second; });
ASTERISM_FUNCTION(Both, exchanged, (int a, int b), {
  const Both both = {b, a};
  return both;
});
ASTERISM_FUNCTION(Both, gradient, (ast::Region2D<int> r), {
  const Both both = {r(1, 0) - r(0, 0), r(0, 1) - r(0, 0)};
  return both;
});

BOOST_AUTO_TEST_CASE(several_outputs_take_the_members) {
  for (const size_t n : {5UL, (1UL << 19) + 3}) {
    const auto xs = random_ints(n, 3);
    for_each_cut(n, [&] {
      ast::Vector<int> x(xs);
      ast::Vector<uint8_t> low(n);
      ast::Vector<float> half(n);
      ast::Map(parts_of)(ast::outputs(low, half, x), x);
      check_elements(low, tabulate(n, [&](size_t i) { return static_cast<uint8_t>(xs[i]); }));
      check_elements(half, tabulate(n, [&](size_t i) { return static_cast<float>(xs[i]) / 2; }));
      check_elements(x, tabulate(n, [&](size_t i) { return -xs[i]; }));
    });
  }
}

BOOST_AUTO_TEST_CASE(several_outputs_may_be_parts_of_one_container) {
  for_each_cut(3, [] {
    ast::Vector<int> v{1, 2, 3, 4, 5, 6};
    const auto even = ast::strided(v, 2);
    const auto odd = ast::strided(ast::slice(v, 1, 5), 2);
    ast::Map(exchanged)(ast::outputs(even, odd), even, odd);
    check_elements(v, {2, 1, 4, 3, 6, 5});
    check_refused([&] { ast::Map(exchanged)(ast::outputs(v, v), v, v); }, {"output 1", "output 2", "overlap"});
    ast::Vector<int> shorter(5);
    check_refused([&] { ast::Map(exchanged)(ast::outputs(v, shorter), v, v); }, {"output 2", "shape 5", "shape 6"});
  });
}

BOOST_AUTO_TEST_CASE(a_stencil_has_several_outputs) {
  const auto values = random_ints(11UL * 40, 4);
  for_each_cut(values.size(), [&] {
    auto down = filled(ast::Matrix<int>(11, 40), values);
    ast::Matrix<int> across(11, 40);
    ast::MapOverlap(gradient).radius(1, 1)(ast::outputs(down, across), down);
    check_elements(down, tabulate(440, [&](size_t at) { return at < 400 ? values[at + 40] - values[at] : 0; }));
    check_elements(across, tabulate(440, [&](size_t at) { return at % 40 < 39 ? values[at + 1] - values[at] : 0; }));
  });
}

BOOST_AUTO_TEST_CASE(lazy_arguments_nest_and_take_any_argument) {
  for (const size_t n : {7UL, (1UL << 19) + 5}) {
    const auto xs = random_ints(n, 5);
    const auto slope_at = [&](size_t i) { return xs[std::min(i + 1, n - 1)] - xs[i - std::min<size_t>(i, 1)]; };
    for_each_cut(n, [&] {
      ast::Vector<int> x(xs);
      ast::Vector<int> y(n);
      const auto two_more = ast::lazy(count_up, ast::lazy(count_up, x));
      ast::Map(std::plus<>{})(y, two_more, ast::lazy(std::multiplies<>{}, 3, x));
      check_elements(y, tabulate(n, [&](size_t i) { return 4 * xs[i] + 2; }));
      BOOST_TEST(ast::Reduce(std::plus<>{})(two_more) ==
                 std::accumulate(xs.begin(), xs.end(), 2 * static_cast<int>(n)));
      ast::Scan(std::plus<>{})(y, two_more);
      BOOST_TEST(y.read()[4] == std::accumulate(xs.begin(), xs.begin() + 5, 10));
      ast::Map(std::plus<>{})(x, ast::lazy(mirrored, ast::indices(n), ast::whole(x)),
                              ast::lazy(slope, ast::region(x).radius(1)));
      check_elements(x, tabulate(n, [&](size_t i) { return xs[n - 1 - i] + slope_at(i); }));
    });
  }
}

BOOST_AUTO_TEST_CASE(a_lazy_argument_follows_a_swap_and_is_checked) {
  for_each_cut(2, [] {
    ast::Vector<int> now{1, 2};
    ast::Vector<int> next(2);
    const auto counted = ast::lazy(count_up, now);
    for (int step = 0; step < 3; ++step) {
      ast::Map(count_up)(next, counted);
      swap(now, next);
    }
    check_elements(now, {7, 8});
    const ast::Vector<int> longer(3);
    check_refused([&] { ast::Map(std::plus<>{})(next, counted, ast::lazy(count_up, longer)); },
                  {"lazy argument 3", "shape 3", "shape 2"});
  });
}

BOOST_AUTO_TEST_CASE(a_scalar_passes_a_total_on) {
  for (const size_t n : {3UL, 300UL, (1UL << 20) + 1}) {
    for_each_cut(n, [&] {
      ast::Vector<int> x(n, 1);
      ast::Scalar<int> total(-1);
      ast::Reduce(std::plus<>{}).start(10).into(total, x);
      ast::Map(count_up)(total, total);
      ast::Map(std::plus<>{})(x, x, total);
      total.set(5);
      check_elements(x, std::vector(n, static_cast<int>(n) + 12));
      ast::MapReduce(std::plus<>{}, ast::maximum).into(total, x, total);
      BOOST_TEST(total.get() == static_cast<int>(n) + 17);
    });
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(arguments_on_some_devices)

BOOST_AUTO_TEST_CASE(a_plain_function_may_return_a_tuple_or_be_lazy,
                     *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  const std::vector table{10, 20, 30};
  ast::Vector<int> a(3);
  ast::Vector<double> b(3);
  const auto looked_up = ast::lazy([table](size_t i) { return table.at(i); }, ast::indices(3));
  ast::Map([](int x) { return std::tuple(x, x / 4.0); })(ast::outputs(a, b), looked_up);
  check_elements(a, table);
  check_elements(b, {2.5, 5.0, 7.5});
  ast::Map(count_up).name("lazy and plain")(a, looked_up);
  check_elements(a, {11, 21, 31});
  for (const ast::Device kind : accelerators())
    BOOST_TEST(ast::report().at("lazy and plain").on(kind).left_out.find("plain") != std::string::npos);
}

static void fuse_lambdas_on_cuda(int offset) {
  ast::Vector<int> a(1 << 20, 1);
  ast::Vector<int> b(a.size());
  const auto shifted = ASTERISM_LAMBDA((int x), { return x + offset; });
  const auto with_double = ASTERISM_LAMBDA((int x), { return std::pair(x, 2 * x); });
  ast::Map(count_up).on(ast::Device::Cuda)(a, ast::lazy(shifted, a));
  ast::Map(with_double).on(ast::Device::Cuda)(ast::outputs(a, b), ast::lazy(shifted, a));
  check_elements(b, std::vector(b.size(), 2 * (2 + 2 * offset)));
}

BOOST_AUTO_TEST_CASE(a_tuple_may_refer_to_the_outputs, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  ast::Vector<int> x{5, 1};
  ast::Vector<int> y{2, 3};
  ast::Map([](const int& p, const int& q) { return std::tie(q, p); })(ast::outputs(x, y), x, y);
  check_elements(x, {2, 3});
  check_elements(y, {5, 1});
  static_assert(!std::is_assignable_v<decltype(ast::slice(x, 0, 1)), decltype(ast::slice(y, 0, 1))>);
}

BOOST_AUTO_TEST_CASE(lambdas_are_lazy_on_cuda, *boost::unit_test::precondition(Needs{ast::Device::Cuda})) {
  fuse_lambdas_on_cuda(7);
}

BOOST_AUTO_TEST_CASE(totals_in_scalars_keep_the_host_out_of_it) {
  for (const ast::Device kind : devices_under_test()) {
    ast::Vector<int> x(5000, 1);
    ast::Scalar<int> total;
    const auto step = [&] {
      ast::Reduce(ast::maximum).on(kind).into(total, x);
      ast::Map(std::plus<>{}).on(kind)(x, x, total);
    };
    step();
    const ast::Report before = ast::report();
    for (int steps = 0; steps < 9; ++steps) step();
    const ast::Report after = ast::report();
    // Totals go to other ranks through the host.
    if ((ast::worker_count(kind) == 1 && ast::cluster::size() == 1) || kind == ast::Device::Cpu)
      BOOST_TEST(after.bytes_to_host == before.bytes_to_host);
    BOOST_TEST(total.get() == 512);
  }
}

BOOST_AUTO_TEST_SUITE_END()
