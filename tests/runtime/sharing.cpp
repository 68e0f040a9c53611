// Fixed splits, kernel variants, and calls that run on the calling thread.
#include "support/harness.hpp"

#include <asterism/detail/testing.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/scan.hpp>
#include <asterism/tensor.hpp>

#include <cmath>
#include <future>
#include <numeric>
#include <thread>

using ast::Device;
using std::size_t;

namespace {

ASTERISM_FUNCTION(int, tripled, (int x), { return 3 * x; });
ASTERISM_FUNCTION(int, cross, (ast::Region2D<int> r), { return r(-1, 0) + 2 * r(0, -1) + 3 * r(0, 1) + 5 * r(1, 0); });
ASTERISM_FUNCTION(int, corners, (ast::Region3D<int> r), { return r(-1, -1, -1) + 2 * r(1, 1, 1); });

ast::Split one_two_three() {
  const auto share = [](Device kind, double weight) { return is_under_test(kind) ? weight : 0; };
  return {share(Device::Cpu, 1), share(Device::Cuda, 2), share(Device::OpenCl, 3)};
}

std::atomic<std::thread::id> latest_thread;
std::atomic<bool> fails = false;

int noted(int x) {
  latest_thread = std::this_thread::get_id();
  if (fails) throw std::domain_error("on purpose");
  return x + 1;
}

int also_noted(int x) { return noted(x) + 1; }

bool ran_here() { return latest_thread == std::this_thread::get_id(); }

// A busy machine can make a few calls look slow.
template <class Call>
void repeat_until_direct(const Call& call) {
  for (int in_a_row = 0, tries = 0; in_a_row < 8; ++tries) {
    BOOST_REQUIRE(tries < 10000);
    call();
    ast::wait();
    in_a_row = ran_here() ? in_a_row + 1 : 0;
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(sharing)

BOOST_FIXTURE_TEST_CASE(a_fixed_split_gives_each_kind_its_share, UsesEveryDevice) {
  constexpr size_t n = 600000;
  const ast::Split split = one_two_three();
  const std::vector<int> values = random_ints(n, 1);
  ast::Vector<int> v(values);
  v.pin();
  ast::Map(tripled).split(split).name("split")(v, v);
  BOOST_TEST(ast::Reduce(std::plus<>{}).split(split)(v) == 3 * std::reduce(values.begin(), values.end()));
  ast::Scan(std::plus<>{}).split(split)(v, v);
  std::vector<int> expected(n);
  std::transform_inclusive_scan(values.begin(), values.end(), expected.begin(), std::plus<>{}, tripled);
  check_elements(v, expected);
  const ast::SkeletonReport report = ast::report().at("split");
  for (const auto& [kind, share] :
       {std::pair(Device::Cpu, split.cpu), {Device::Cuda, split.cuda}, {Device::OpenCl, split.opencl}})
    BOOST_TEST(std::abs(static_cast<double>(sum_of_ranks(report.on(kind).elements)) / n -
                        share / (split.cpu + split.cuda + split.opencl)) <
               0.002 * static_cast<double>(ast::cluster::size()));
}

BOOST_AUTO_TEST_CASE(a_split_that_cannot_be_followed_is_refused) {
  ast::Vector<int> v{1, 2};
  for (const ast::Split bad : {ast::Split{}, {2, -1, 0}, {NAN, 1, 0}, {1, INFINITY, 0}})
    check_refused([&] { ast::Map(tripled).split(bad)(v, v); }, {"Map", ".split()", "not all 0"});
  check_refused([&] { ast::Map(noted).split({.cuda = 1})(v, v); }, {".split() gives CUDA a share"});
  check_refused([&] { ast::Map(tripled).on(Device::Cpu).split({.opencl = 1})(v, v); }, {"OpenCL", "restricted"});
  check_elements(v, {1, 2});
}

BOOST_FIXTURE_TEST_CASE(every_kernel_variant_is_right, UsesEveryDevice) {
  constexpr size_t side = 84;
  constexpr size_t n = side * side * side;
  const std::vector<int> values = random_ints(n, 2);
  const auto flat = filled(ast::Matrix<int>(side, side * side), values);
  const auto cube = filled(ast::Tensor3<int>(side, side, side), values);
  const auto wrapped = [](size_t at, int step, size_t extent) {
    return (at + extent + static_cast<size_t>(step)) % extent;
  };
  const auto crosses = tabulate(n, [&](size_t at) {
    const auto cell = [&](int down, int across) {
      return values[wrapped(at / flat.cols(), down, side) * flat.cols() +
                    wrapped(at % flat.cols(), across, flat.cols())];
    };
    return cell(-1, 0) + 2 * cell(0, -1) + 3 * cell(0, 1) + 5 * cell(1, 0);
  });
  const auto diagonals = tabulate(n, [&](size_t at) {
    const auto cell = [&](int step) {
      return values[(wrapped(at / side / side, step, side) * side + wrapped(at / side % side, step, side)) * side +
                    wrapped(at % side, step, side)];
    };
    return cell(-1) + 2 * cell(1);
  });
  for (const Device kind : devices_under_test()) {
    for (size_t variant = 1; variant < 4; ++variant) {
      ast::Matrix<int> mapped(side, side * side);
      ast::Matrix<int> crossed(side, side * side);
      ast::Tensor3<int> cornered(side, side, side);
      ast::detail::force_cut({.kernel_variant = variant});
      ast::Map(tripled).on(kind)(mapped, flat);
      ast::MapOverlap(cross).radius(1, 1).edge(ast::Edge::Cyclic).on(kind)(crossed, flat);
      ast::MapOverlap(corners).radius(1, 1, 1).edge(ast::Edge::Cyclic).on(kind)(cornered, cube);
      ast::detail::force_cut({});
      check_elements(mapped, tabulate(n, [&](size_t at) { return 3 * values[at]; }));
      check_elements(crossed, crosses);
      check_elements(cornered, diagonals);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(direct_calls, *boost::unit_test::precondition(Needs{Device::Cpu}) * on_one_rank)

BOOST_AUTO_TEST_CASE(only_a_function_known_to_be_quick_runs_on_the_calling_thread) {
  ast::Vector<int> v(10);
  repeat_until_direct([&] { ast::Map (&noted)(v, v); });
  // This one has the same type, but is another function.
  ast::Map (&also_noted)(v, v);
  ast::wait();
  BOOST_TEST(!ran_here());
  ast::Map(&noted).async()(v, v);
  ast::wait();
  BOOST_TEST(!ran_here());
}

BOOST_AUTO_TEST_CASE(a_failure_arrives_as_that_of_a_task_does) {
  ast::Vector<int> first(10);
  ast::Vector<int> second(10);
  ast::Vector<int> third(10);
  const auto call = [&] { ast::Map (&noted)(second, first); };
  repeat_until_direct([&] { ast::Map (&noted)(third, second); });
  repeat_until_direct(call);
  fails = true;
  BOOST_CHECK_NO_THROW(call());
  BOOST_CHECK_NO_THROW(static_cast<void>(ast::report()));
  fails = false;
  ast::Map (&noted)(third, second);
  BOOST_CHECK_THROW(static_cast<void>(third.read()), std::domain_error);
  call();
  check_elements(second, std::vector(10, 1));

  const auto sum = [&] { return ast::MapReduce(&noted, std::plus<>{})(first); };
  repeat_until_direct(sum);
  fails = true;
  BOOST_CHECK_THROW(sum(), std::domain_error);
  fails = false;
  BOOST_TEST(sum() == 10);
  BOOST_CHECK_NO_THROW(ast::wait());
}

BOOST_AUTO_TEST_CASE(the_function_still_cannot_wait) {
  ast::Vector<int> v(10);
  bool waits = false;
  const auto map = ast::Map([&](int x) {
    if (waits) ast::wait();
    return noted(x);
  });
  repeat_until_direct([&] { map(v, v); });
  waits = true;
  check_refused([&] { map(v, v); }, {"cannot call skeletons"});
}

BOOST_AUTO_TEST_CASE(a_view_of_another_thread_comes_first) {
  ast::Vector<int> v(10);
  const auto call = [&] { ast::Map (&noted)(v, v); };
  repeat_until_direct(call);
  {
    const auto view = v.write();
    std::async(std::launch::async, call).get();
    std::ranges::fill(view, 41);
  }
  check_elements(v, std::vector(10, 42));
}

BOOST_AUTO_TEST_CASE(threads_that_share_a_container_lose_no_call) {
  ast::Vector<int> v(50);
  const auto add = [&] {
    for (int call = 0; call < 3000; ++call) ast::Map(std::plus<>{})(v, v, 1);
  };
  {
    const std::jthread other(add);
    add();
  }
  check_elements(v, std::vector(50, 6000));
}

BOOST_AUTO_TEST_SUITE_END()
