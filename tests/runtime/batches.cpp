// What must hold however calls fall into batches.
#include "src/cuda/backend.hpp"
#include "src/runtime/ledger.hpp"
#include "support/harness.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/blas.hpp>
#include <asterism/detail/testing.hpp>
#include <asterism/farm.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/wrap.hpp>

#include <future>
#include <set>
#include <thread>

using ast::Device;
using std::size_t;

namespace {

ASTERISM_FUNCTION(int, plus_mod, (int x, int y, int salt), { return (x + 3 * y + salt) % 1009; });
ASTERISM_FUNCTION(int, around, (ast::Region2D<int> r),
                  { return (r(-1, 0) + 2 * r(1, 0) + 3 * r(0, -1) + r(0, 1)) % 1009; });
ASTERISM_FUNCTION(float, times, (float x, float y), { return x * y; });
ASTERISM_FUNCTION(float, minus, (float x, float y), { return x - y; });
ASTERISM_FUNCTION(double, third_of, (double x), { return x / 3; });
ASTERISM_FUNCTION(float, harmonic, (size_t i), { return 1 / (float)(i + 1); });

// Calls that can be batched then are, however short, and on CPUs each has that many parts.
class InLanes {
public:
  explicit InLanes(size_t lanes) { ast::detail::force_cut({.least_lanes = lanes}); }
  InLanes(const InLanes&) = delete;
  InLanes& operator=(const InLanes&) = delete;
  ~InLanes() { ast::detail::force_cut({}); }
};

// A solver in small: a stencil, a fold into a Scalar, and a map with a value that changes, on grids that swap.
std::vector<int> solved(Device kind, size_t side, int steps, int steps_between_waits, const std::string& name = "") {
  ast::Matrix<int> u = filled(ast::Matrix<int>(side, side), tabulate(side * side, [](size_t i) { return i % 1009; }));
  ast::Matrix<int> next(side, side);
  ast::Scalar<int> largest;
  for (int step = 1; step <= steps; ++step) {
    ast::MapOverlap(around).radius(1, 1).edge(ast::Edge::Cyclic).on(kind).name(name)(next, u);
    ast::Reduce(ast::maximum).on(kind).into(largest, next);
    ast::Map(plus_mod).on(kind)(next, next, largest, step);
    swap(u, next);
    if (step % steps_between_waits == 0) ast::wait();
  }
  return u.to_vector();
}

std::vector<int> solved_by_loops(size_t side, int steps) {
  std::vector<int> u = tabulate(side * side, [](size_t i) { return static_cast<int>(i % 1009); });
  for (int step = 1; step <= steps; ++step) {
    const std::vector<int> next = tabulate(u.size(), [&](size_t i) {
      const auto at = [&](size_t down, size_t across) {
        return u[(i / side + down) % side * side + (i + across) % side];
      };
      return (at(side - 1, 0) + 2 * at(1, 0) + 3 * at(0, side - 1) + at(0, 1)) % 1009;
    });
    u = tabulate(u.size(),
                 [&, largest = std::ranges::max(next)](size_t i) { return plus_mod(next[i], largest, step); });
  }
  return u;
}

std::set<float> alone_and_batched(const auto& sum, const ast::Vector<float>& terms) {
  std::vector<ast::Scalar<float>> totals(4);
  for (ast::Scalar<float>& total : totals) {
    sum.into(total, terms);
    if (&total == totals.data()) ast::wait();
  }
  std::set<float> distinct;
  for (const ast::Scalar<float>& total : totals) distinct.insert(total.get());
  return distinct;
}

std::atomic<int> calls_seen = 0;

int seen(int x) {
  ++calls_seen;
  return x;
}

int refuse_seven(int x) { return x == 7 ? throw std::domain_error("seven") : x; }

bool comes_true(const auto& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!holds() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return holds();
}

// Gives each CPU worker a call that waits to be released.
class BusyWorkers {
public:
  BusyWorkers() {
    for (ast::Vector<int>& output : outputs_)
      ast::Map([this] {
        has_begun_ = true;
        if (!comes_true([this] { return is_released_.load(); })) has_given_up_ = true;
        return 1;
      }).async()(output);
  }

  [[nodiscard]] bool has_begun() const { return has_begun_; }

  // Returns whether all had waited for it.
  bool release() {
    is_released_ = true;
    ast::wait();
    return !has_given_up_;
  }

private:
  std::vector<ast::Vector<int>> outputs_{ast::worker_count(Device::Cpu), ast::Vector<int>(1)};
  std::atomic<bool> has_begun_ = false, is_released_ = false, has_given_up_ = false;
};

} // namespace

BOOST_AUTO_TEST_SUITE(batches)

BOOST_FIXTURE_TEST_CASE(results_are_those_of_the_calls_in_order, UsesEveryDevice) {
  const std::vector<int> expected = solved_by_loops(41, 120);
  for (const Device kind : devices_under_test()) {
    for (const size_t lanes : {0UL, 2UL, 7UL}) {
      const InLanes forced(lanes);
      for (const int steps_between_waits : {1, 7, 1000})
        BOOST_TEST(solved(kind, 41, 120, steps_between_waits) == expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_plain_loop_is_replayed_as_graphs,
                     *boost::unit_test::precondition(Needs{Device::Cuda}) * on_one_rank) {
  const size_t before = ast::detail::cuda::graph_launches();
  BOOST_TEST(solved(Device::Cuda, 23, 400, 20) == solved_by_loops(23, 400));
  BOOST_TEST(ast::detail::cuda::graph_launches() > before);
}

// Its tasks count the operands, and not the results.
BOOST_AUTO_TEST_CASE(a_fold_into_a_scalar_reports_each_element, *on_one_rank) {
  const ast::Vector<int> ones(65536, 1);
  for (const Device kind : devices_under_test()) {
    ast::Scalar<int> total;
    ast::Reduce(ast::maximum).on(kind).name("into a scalar").into(total, ones);
    BOOST_TEST(total.get() == 1);
    ast::wait();
    BOOST_TEST(ast::report().at("into a scalar").on(kind).elements == ones.size());
  }
}

BOOST_FIXTURE_TEST_CASE(each_result_is_rounded_before_the_next_call_reads_it, UsesEveryDevice) {
  const InLanes forced(2);
  for (const Device kind : devices_under_test()) {
    // The square is 1 + 2^-11 + 2^-24, whose last term a fused multiply-add would keep.
    const ast::Vector<float> x(100, 1 + 0x1p-12F);
    ast::Vector<float> product(100);
    ast::Vector<float> narrow(100);
    ast::Vector<double> wide(100, 1);
    ast::Map(times).on(kind)(product, x, x);
    ast::Map(minus).on(kind)(product, product, 1 + 0x1p-11F);
    ast::Map(third_of).on(kind)(narrow, wide);
    ast::Map(std::multiplies<>{}).on(kind)(wide, narrow, 3.0);
    check_elements(product, std::vector(100, 0.F));
    check_elements(wide, std::vector(100, static_cast<double>(1.F / 3) * 3));
  }
}

BOOST_AUTO_TEST_CASE(a_fold_has_the_same_bits_however_the_batches_fall, *on_one_rank) {
  ast::Vector<float> terms(100003);
  ast::Map(harmonic).reproducible()(terms, ast::indices(terms.size()));
  std::set<float> reproducible;
  std::set<float> on_cpus;
  for (const Device kind : devices_under_test()) {
    for (const size_t lanes : {0UL, 1UL, 5UL}) {
      const InLanes forced(lanes);
      const auto sum = ast::Reduce(std::plus<>{}).on(kind);
      reproducible.merge(alone_and_batched(sum.reproducible(), terms));
      if (kind == Device::Cpu) on_cpus.merge(alone_and_batched(sum, terms));
    }
  }
  BOOST_TEST(reproducible.size() == 1U);
  BOOST_TEST(on_cpus.size() == (is_under_test(Device::Cpu) ? 1U : 0U));
}

BOOST_AUTO_TEST_CASE(a_call_starts_on_any_device_without_a_further_call_or_wait, *on_one_rank) {
  ast::Vector<int> v(5);
  for (const Device kind : devices_under_test()) {
    for (size_t calls = 1; calls <= 8; ++calls) {
      ast::Map(plus_mod).on(kind).name("left alone")(v, v, v, 1);
      BOOST_TEST(
          comes_true([&] { return ast::detail::report_so_far().at("left alone").on(kind).elements == 5 * calls; }));
    }
  }
}

BOOST_FIXTURE_TEST_CASE(values_are_copied_when_the_call_is_made, UsesEveryDevice) {
  for (const Device kind : devices_under_test()) {
    ast::Vector<int> v(1000);
    int amount = 0;
    for (amount = 1; amount <= 500; ++amount) ast::Map(std::plus<>{}).on(kind)(v, v, amount);
    check_elements(v, std::vector(1000, 500 * 501 / 2));
  }
}

BOOST_AUTO_TEST_CASE(misuse_throws_at_the_call_and_loses_no_other) {
  ast::Vector<int> v(10);
  const ast::Vector<int> longer(11);
  const auto add = ast::Map(std::plus<>{}).name("amid others");
  for (int call = 0; call < 20; ++call) {
    add(v, v, 1);
    check_refused([&] { add(v, longer, 1); }, {"amid others", "shape 11"});
  }
  const auto view = v.read();
  check_refused([&] { add(v, v, 1); }, {"amid others", "view"});
  BOOST_TEST(view[9] == 20);
}

BOOST_AUTO_TEST_CASE(a_report_accounts_for_each_call_by_name, *on_one_rank) {
  for (const Device kind : devices_under_test()) {
    const std::string name = "in batches " + std::to_string(static_cast<int>(kind));
    solved(kind, 20, 150, 1000, name);
    const ast::SkeletonReport report = ast::report().at(name);
    BOOST_TEST(report.calls == 150U);
    BOOST_TEST(report.on(kind).tasks >= 150U);
    BOOST_TEST(report.on(kind).elements == 150U * 20 * 20);
    BOOST_TEST(report.on(kind).seconds > 0);
  }
}

BOOST_FIXTURE_TEST_CASE(jobs_and_threads_have_queues_of_their_own, UsesEveryDevice) {
  const std::vector<int> expected = solved_by_loops(23, 60);
  const auto job = [&](int index) {
    const std::vector<Device> kinds = devices_under_test();
    const InLanes forced(static_cast<size_t>(index % 3));
    return solved(kinds[static_cast<size_t>(index) % kinds.size()], 23, 60, 1000) == expected;
  };
  std::future<bool> on_a_thread = std::async(std::launch::async, job, 2);
  for (const bool is_right : ast::Farm(job)(std::vector{0, 1, 2, 3, 4, 5})) BOOST_TEST(is_right);
  BOOST_TEST(on_a_thread.get());
}

BOOST_AUTO_TEST_CASE(another_thread_sees_the_calls_that_are_still_queued, *on_one_rank) {
  ast::Vector<int> v(10);
  for (int round = 1; round <= 20; ++round) {
    ast::Map(std::plus<>{})(v, v, 1);
    std::thread([&] { ast::Map(std::plus<>{})(v, v, 10); }).join();
    BOOST_TEST(std::async(std::launch::async, [&] { return v.read()[0]; }).get() == 11 * round);
  }
}

BOOST_AUTO_TEST_CASE(the_end_of_a_wrapper_brings_its_queued_calls_home) {
  for (const Device kind : devices_under_test()) {
    std::vector<int> own(100);
    {
      ast::Vector<int> wrapper = ast::wrap(own);
      for (int call = 0; call < 10; ++call) ast::Map(std::plus<>{}).on(kind)(wrapper, wrapper, 1);
    }
    BOOST_TEST(own == std::vector(100, 10));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(batches_on_cpus, *boost::unit_test::precondition(Needs{Device::Cpu}) * on_one_rank)

BOOST_AUTO_TEST_CASE(a_call_starts_without_a_further_call_or_wait) {
  ast::Vector<int> v(5);
  for (int round = 0; round < 8; ++round) {
    const int before = calls_seen;
    for (int call = 0; call <= round; ++call) ast::Map (&seen)(v, v);
    BOOST_TEST(comes_true([&] { return calls_seen == before + 5 * (round + 1); }));
    // The runtime falls asleep.
    if (round == 6) std::this_thread::sleep_for(std::chrono::milliseconds(60));
  }
}

BOOST_AUTO_TEST_CASE(a_failure_reaches_only_what_is_computed_from_it) {
  for (const size_t lanes : {1UL, 4UL}) {
    const InLanes forced(lanes);
    ast::Vector<int> source(64, 1);
    source.write()[40] = 7;
    ast::Vector<int> failed(64);
    ast::Vector<int> derived(64);
    ast::Vector<int> rewritten(64);
    ast::Vector<int> apart(64);
    const auto pass_on = ast::Map(&seen);
    ast::Map (&refuse_seven)(failed, source);
    pass_on(derived, failed);
    pass_on(rewritten, derived);
    pass_on(apart, source);
    pass_on(rewritten, apart);
    BOOST_TEST(rewritten.read()[40] == 7);
    pass_on(rewritten, derived);
    BOOST_CHECK_THROW(static_cast<void>(rewritten.read()), std::domain_error);
    BOOST_CHECK_THROW(static_cast<void>(failed.read()), std::domain_error);
    BOOST_TEST(apart.read()[40] == 7);
    BOOST_CHECK_NO_THROW(ast::wait());
  }
}

BOOST_AUTO_TEST_CASE(a_batch_ends_while_all_workers_are_kept_busy) {
  ast::wait();
  BusyWorkers busy;
  // Some policies queue one behind another.
  BOOST_TEST(comes_true([&] { return busy.has_begun(); }));
  {
    const InLanes forced(4);
    BOOST_TEST(solved(Device::Cpu, 30, 40, 1000) == solved_by_loops(30, 40));
  }
  BOOST_TEST(busy.release());
}

BOOST_AUTO_TEST_CASE(a_batch_ends_although_the_workers_leave_while_its_caller_sleeps) {
  static std::atomic<bool> has_begun;
  const auto slow_count_up = ast::Map([](int value) {
    has_begun = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return value + 1;
  });
  for (const bool by_a_view : {false, true}) {
    ast::Vector<int> v(1);
    ast::wait();
    has_begun = false;
    {
      const InLanes forced(1);
      slow_count_up(v, v);
    }
    BOOST_TEST(comes_true([] { return has_begun.load(); }));
    BusyWorkers busy;
    {
      const InLanes forced(1);
      ast::Map(std::plus<>{})(v, v, 1);
      BOOST_TEST((by_a_view ? v.read()[0] : ast::Reduce(std::plus<>{})(v)) == 2);
    }
    BOOST_TEST(busy.release());
  }
}

BOOST_AUTO_TEST_CASE(a_call_that_waits_for_a_view_holds_back_no_other) {
  ast::Vector<int> viewed(10);
  ast::Vector<int> derived(10);
  ast::Vector<int> apart(10);
  const auto add = ast::Map(std::plus<>{}).on(Device::Cpu);
  {
    const auto view = viewed.write();
    std::async(std::launch::async, [&] {
      add(apart, apart, 1);
      add(viewed, viewed, 1);
      add(derived, viewed, 1);
      add(apart, apart, 1);
      BOOST_TEST(apart.read()[0] == 2);
    }).get();
    view[0] = 5;
  }
  BOOST_TEST(derived.read()[0] == 7);
}

BOOST_AUTO_TEST_CASE(a_call_that_waits_for_an_async_one_holds_back_no_other) {
  ast::Vector<int> late(10);
  ast::Vector<int> derived(10);
  ast::Vector<int> further(10);
  ast::Vector<int> apart(10);
  const auto add = ast::Map(std::plus<>{}).on(Device::Cpu);
  std::atomic<bool> is_released = false;
  ast::Map([&] { return comes_true([&] { return is_released.load(); }) ? 5 : -1; }).async()(late);
  for (int round = 0; round < 10; ++round) {
    add(derived, late, 1);
    add(further, derived, 1);
    add(apart, apart, 1);
  }
  BOOST_TEST(apart.read()[0] == 10);
  is_released = true;
  BOOST_TEST(further.read()[0] == 7);
}

BOOST_AUTO_TEST_CASE(a_batch_that_reads_does_not_shut_out_other_readers) {
  const InLanes forced(1);
  ast::Vector<int> shared(10);
  ast::Vector<int> viewed(10, 1);
  ast::Scalar<int> total;
  ast::Map(std::plus<>{}).on(Device::Cpu)(shared, shared, 2);
  ast::wait();
  {
    const auto view = viewed.write();
    std::async(std::launch::async, [&] {
      ast::MapReduce(std::multiplies<>{}, std::plus<>{}).on(Device::Cpu).into(total, shared, viewed);
    }).get();
    BOOST_TEST(shared.read()[0] == 2);
  }
  BOOST_TEST(total.get() == 20);
}

BOOST_AUTO_TEST_CASE(a_function_may_own_the_last_reference_to_a_container) {
  ast::Vector<int> v(1);
  for (int call = 0; call < 300; ++call) {
    auto owned = std::make_shared<ast::Vector<int>>(1, 1);
    auto view = std::make_shared<decltype(owned->read())>(owned->read());
    ast::Map([owned = std::move(owned), view = std::move(view)](int x) { return x + (*view)[0]; }).async()(v, v);
    if (call % 2 == 0) ast::wait();
  }
  BOOST_TEST(v.read()[0] == 300);
}

BOOST_AUTO_TEST_CASE(a_wait_releases_what_the_functions_captured) {
  const auto captured = std::make_shared<int>(1);
  ast::Vector<int> v(10);
  for (int call = 0; call < 50; ++call) ast::Map([captured](int x) { return x + *captured; })(v, v);
  for (int call = 0; call < 50; ++call) ast::Map([captured](int x) { return x + *captured; }).async()(v, v);
  ast::wait();
  BOOST_TEST(captured.use_count() == 1);
  check_elements(v, std::vector(10, 100));
}

BOOST_AUTO_TEST_SUITE_END()
