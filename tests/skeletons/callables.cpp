// ASTERISM_LAMBDA and plain callables.
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/scan.hpp>

#include <complex>
#include <future>
#include <map>

using ast::Device;
using boost::unit_test::precondition;
using std::size_t;

namespace {

// It has no default constructor.
struct Count {
  constexpr explicit Count(int given) : value(given) {}
  int value;
};

int negate(int x) { return -x; }

void check_lambdas(Device kind, int factor) {
  const std::string name = "lambda on " + std::to_string(static_cast<int>(kind));
  const auto scaled = ASTERISM_LAMBDA((int x), { return max(factor * x, 0); });
  const auto later = ASTERISM_LAMBDA((int a, int b), { return b != 0 ? b : a; });
  const auto slope = ASTERISM_LAMBDA((ast::Region1D<int> r), { return r(1) - r(-1); });
  for_each_cut(4, [&] {
    ast::Vector<int> v{1, -2, 3, -4};
    ast::Map(scaled).on(kind).name(name)(v, v);
    check_elements(v, {factor, 0, 3 * factor, 0});
    BOOST_TEST(ast::MapReduce(scaled, later).on(kind)(v) == 3 * factor * factor);
    ast::Scan(later).on(kind)(v, v);
    ast::MapOverlap(slope).radius(1).on(kind)(v, v);
    check_elements(v, {0, 2 * factor, 2 * factor, 0});
  });
  const auto add = ASTERISM_LAMBDA((Count a, Count b), { return Count(a.value + b.value); });
  const auto shifted = ASTERISM_LAMBDA((ast::Region1D<Count> r), { return r(1); });
  ast::Vector<Count> counts(4, Count(1));
  ast::Map(add).on(kind)(counts, counts, Count(0));
  ast::Scan(add).on(kind)(counts, counts);
  ast::MapOverlap(shifted).radius(1).on(kind)(counts, counts);
  BOOST_TEST(ast::Reduce(add).commutative().on(kind)(counts).value == 2 + 3 + 4 + 4);
  BOOST_TEST(sum_of_ranks(ast::report().at(name).on(kind).tasks) > 0U);
}

} // namespace

BOOST_AUTO_TEST_SUITE(callables)

BOOST_AUTO_TEST_CASE(lambdas_on_cpus, *precondition(Needs{Device::Cpu})) { check_lambdas(Device::Cpu, 5); }

BOOST_AUTO_TEST_CASE(lambdas_on_cuda, *precondition(Needs{Device::Cuda})) { check_lambdas(Device::Cuda, 7); }

BOOST_AUTO_TEST_CASE(any_callable_runs_on_cpus, *precondition(Needs{Device::Cpu})) {
  const std::map<int, int> table{{1, 10}, {2, 20}, {3, 30}};
  for_each_cut(3, [&] {
    ast::Vector<int> v{3, 1, 2};
    ast::Map([&](const auto& x) { return table.at(x); })(v, v);
    ast::Map(negate)(v, v);
    ast::Map(std::function<int(int)>(negate))(v, v);
    ast::MapOverlap([](auto r) { return r(0) + r(1); }).radius(1)(v, v);
    check_elements(v, {40, 30, 40});
    BOOST_TEST(ast::MapReduce([](int x) { return std::to_string(x); }, std::plus<>{}).start(std::string(">"))(v) ==
               ">403040");
    BOOST_TEST(ast::Reduce(std::multiplies<>{})(ast::Vector<std::complex<double>>(3, {0, 1})) ==
               std::complex<double>(0, -1));
  });
}

BOOST_AUTO_TEST_CASE(a_callable_with_state_finishes_before_the_call_returns, *precondition(Needs{Device::Cpu})) {
  for_each_cut(1000, [] {
    std::atomic<std::size_t> calls = 0;
    ast::Vector<std::size_t> v(1000);
    ast::Map([&] { return ++calls; })(v);
    BOOST_TEST(sum_of_ranks(calls) == 1000U);
  });
}

BOOST_AUTO_TEST_CASE(async_returns_at_once_and_other_values_do_not_wait, *precondition(Needs{Device::Cpu})) {
  std::promise<int> gate;
  const std::shared_future<int> opened = gate.get_future();
  ast::Vector<int> v(1);
  ast::Map([&] { return opened.get(); }).async()(v);
  check_elements(ast::Vector<int>{1, 2}, {1, 2});
  gate.set_value(9);
  check_elements(v, {9});
}

BOOST_AUTO_TEST_CASE(a_kind_that_cannot_run_a_callable_says_why) {
  ast::Vector<int> v{1};
  for (const Device kind : devices_under_test()) {
    if (kind == Device::Cpu) ast::Map(negate).name("plain")(v, v);
    else check_refused([&] { ast::Map(negate).on(kind)(v, v); }, {"Map", "no worker", "plain callable"});
    if (kind != Device::Cpu && is_under_test(Device::Cpu))
      BOOST_TEST(ast::report().at("plain").on(kind).left_out.find("plain callable") != std::string::npos);
  }
  check_elements(v, {is_under_test(Device::Cpu) ? -1 : 1});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_CASE(the_standard_function_objects_run_on_devices, UsesEveryDevice) {
  const ast::Vector<int> a{7, 0, -3, 300};
  const ast::Vector<float> b{2, 0.5F, -3, 1};
  for (const ast::Device kind : devices_under_test()) {
    ast::Vector<float> out(4);
    ast::Map(std::minus<>{})
        .on(kind)(out, ast::lazy(std::divides<>{}, a, b),
                  ast::lazy(std::negate<>{}, ast::lazy(std::modulus<>{}, a, 4)));
    check_elements(out, {6.5F, 0, -2, 300});
    // A typed one converts its operands and its result.
    ast::Map(std::minus<std::uint8_t>{})
        .on(kind)(out, ast::lazy(std::less<int>{}, a, b), ast::lazy(std::bit_not<>{}, a));
    check_elements(out, {8, 1, 254, 45});
    BOOST_TEST(ast::MapReduce(std::equal_to<>{}, std::logical_or<>{}).on(kind)(a, b));
    BOOST_TEST(ast::Reduce(std::bit_xor<>{}).on(kind)(a) == (7 ^ -3 ^ 300));
  }
}
