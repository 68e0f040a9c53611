#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/call.hpp>
#include <asterism/farm.hpp>
#include <asterism/slice.hpp>

#include <atomic>
#include <future>
#include <latch>
#include <list>
#include <mutex>
#include <thread>

using std::size_t;
using namespace std::chrono_literals;

namespace {

// The sum of 1 to n, by two skeletons.
int triangle(int n) {
  ast::Vector<int> v(static_cast<size_t>(n));
  ast::Map(numbered)(v, ast::indices(n));
  return ast::MapReduce(count_up, std::plus<>{})(v);
}

class Peak {
public:
  void enter() {
    const size_t now = ++now_;
    for (size_t seen = most; seen < now && !most.compare_exchange_weak(seen, now);) {
    }
  }
  void leave() { --now_; }

  std::atomic<size_t> most = 0;

private:
  std::atomic<size_t> now_ = 0;
};

int fibonacci(int n) {
  if (n < 2) return triangle(n);
  const auto [a, b] = ast::farm([&] { return fibonacci(n - 1); }, [&] { return fibonacci(n - 2); });
  return a + b;
}

int nested(int depth) { return depth == 0 ? triangle(3) : ast::Farm(nested)({depth - 1})[0] + 1; }

const auto on_cpus = boost::unit_test::precondition(Needs{ast::Device::Cpu});

} // namespace

BOOST_AUTO_TEST_SUITE(farms)

BOOST_FIXTURE_TEST_CASE(results_come_in_order_from_every_device, UsesEveryDevice) {
  const auto sizes = tabulate(60, [](size_t i) { return static_cast<int>(i * 7919 % 40000); });
  const auto expected = tabulate(sizes.size(), [&](size_t i) { return sizes[i] * (sizes[i] + 1) / 2; });
  BOOST_TEST(ast::Farm(triangle).name("triangles")(sizes) == expected);
  BOOST_TEST(sum_of_ranks(ast::report().at("triangles").cpu.tasks) == sizes.size());
  for (const ast::Device kind : devices_under_test()) {
    const size_t before = sum_of_ranks(ast::report().at("Map(numbered)").on(kind).elements);
    BOOST_TEST(ast::Farm(nested).on(kind)({2, 0}) == (std::vector{8, 6}));
    BOOST_TEST(sum_of_ranks(ast::report().at("Map(numbered)").on(kind).elements) == before + 6);
  }
}

BOOST_AUTO_TEST_CASE(items_and_results_may_be_of_any_kind) {
  BOOST_TEST(ast::Farm(triangle)(std::vector<int>()).empty());
  BOOST_TEST(ast::Farm([](int n) { return n % 2 == 0; })(std::views::iota(0, 3)) == (std::vector{true, false, true}));
  std::istringstream text("3 4");
  BOOST_TEST(*ast::Farm([](int n) { return std::make_unique<int>(triangle(n)); })(std::views::istream<int>(text))[1] ==
             10);
  std::list<ast::Vector<int>> vectors(3, ast::Vector<int>(2, 1));
  ast::Farm([](ast::Vector<int>& v) { ast::Map(count_up)(v, v); })(vectors);
  check_elements(vectors.back(), {2, 2});
  int effect = 0;
  const auto [word, nothing, copy] =
      ast::farm([] { return std::string("a"); }, [&] { effect = triangle(2); }, [&] { return vectors.front(); });
  BOOST_TEST((word == "a" && sum_of_ranks(static_cast<size_t>(effect)) == 3 && nothing == std::monostate()));
  check_elements(copy, {2, 2});
}

BOOST_AUTO_TEST_CASE(farms_nest_widely_and_deeply) {
  BOOST_TEST(fibonacci(12) == 144);
  BOOST_TEST(nested(300) == 306);
  const auto streamed = [](const auto& self, int depth) -> int {
    int total = 0;
    ast::Farm([&](int below) { return below == 0 ? triangle(2) : self(self, below) + 1; })
        .stream([&, left = 1]() mutable { return left-- > 0 ? std::optional(depth - 1) : std::nullopt; },
                [&](int result) { total = result; });
    return total;
  };
  BOOST_TEST(streamed(streamed, 150) == 152);
}

BOOST_AUTO_TEST_CASE(a_stream_keeps_its_order_and_its_bound) {
  const auto caller = std::this_thread::get_id();
  int taken = 0;
  int delivered = 0;
  const auto source = [&] {
    BOOST_TEST((taken - delivered < 3 && std::this_thread::get_id() == caller));
    return taken < 100 ? std::optional(std::make_unique<int>(taken++)) : std::nullopt;
  };
  ast::Farm([](std::unique_ptr<int> n) { return triangle(*n % 10 * 1000) >= 0 ? *n : -1; })
      .in_flight(3)
      .stream(source, [&](int n) { BOOST_TEST((n == delivered++ && std::this_thread::get_id() == caller)); });
  BOOST_TEST(delivered == 100);
}

BOOST_AUTO_TEST_CASE(jobs_in_flight_are_bounded) {
  Peak peak;
  const auto job = [&](int n) {
    peak.enter();
    triangle(n);
    peak.leave();
  };
  ast::Farm(job).in_flight(1)(std::vector(20, 30000));
  BOOST_TEST(peak.most == 1U);
  check_refused([&] { ast::Farm(job).name("none").in_flight(0)({1}); }, {"Farm \"none\"", "in_flight", "at least 1"});
  if (!is_under_test(ast::Device::Cuda))
    check_refused([&] { ast::Farm(job).on(ast::Device::Cuda)({1}); }, {"Farm", "no CUDA worker"});
}

BOOST_AUTO_TEST_CASE(jobs_run_side_by_side_on_the_workers_cores, *on_cpus* on_one_rank) {
  const size_t cores = ast::worker_count(ast::Device::Cpu);
  std::latch all_at_once(static_cast<std::ptrdiff_t>(cores));
  ast::Farm([&](int /*item*/) { all_at_once.arrive_and_wait(); })(std::vector<int>(cores));
  const auto most_busy_threads = [&]() -> size_t {
    Peak peak;
    const auto work = [&] {
      peak.enter();
      for (const auto end = std::chrono::steady_clock::now() + 100us; std::chrono::steady_clock::now() < end;) {
      }
      peak.leave();
    };
    const auto job = [&](int /*item*/) {
      ast::farm(work, work);
      ast::Call(work).async()();
      work();
    };
    ast::Farm(job).in_flight(8 * cores)(std::vector<int>(40 * cores));
    ast::wait();
    return peak.most;
  };
  // A job that the system keeps off its core for milliseconds is taken for one that sleeps, and loses its claim. A farm
  // that ignored the bound would pass it in every attempt.
  size_t most = most_busy_threads();
  for (int attempt = 0; attempt < 100 && most > cores; ++attempt) most = most_busy_threads();
  BOOST_TEST(most <= cores);
}

BOOST_AUTO_TEST_CASE(free_cores_help_with_a_jobs_call, *on_cpus* on_one_rank) {
  constexpr size_t size = 200000;
  std::atomic<bool> was_helped = false;
  const auto job = [&](bool throws) {
    const auto root = [&, own = std::this_thread::get_id()](size_t at) {
      if (at % 100 == 0 && std::this_thread::get_id() != own) was_helped = true;
      if (throws && at > size / 2) throw std::range_error("in a piece");
      return std::cbrt(static_cast<double>(at * at * at));
    };
    ast::Vector<double> roots(size);
    ast::Map(root)(roots, ast::indices(size));
    return ast::Reduce(std::plus<>{})(roots);
  };
  const auto farm = ast::Farm(job).on(ast::Device::Cpu);
  std::vector<double> sums = farm(std::vector<char>(12));
  was_helped = ast::worker_count(ast::Device::Cpu) == 1;
  for (int tries = 0; tries < 1000 && !was_helped; ++tries) sums.push_back(farm({false})[0]);
  BOOST_TEST(was_helped);
  for (const double sum : sums) BOOST_TEST(std::abs(sum - 0.5 * size * (size - 1)) < 1);
  BOOST_CHECK_THROW(static_cast<void>(farm({true})), std::range_error);
}

BOOST_AUTO_TEST_CASE(a_job_may_block_on_what_needs_a_core) {
  std::mutex mutex;
  int sum = 0;
  ast::Farm([&](int n) {
    const std::lock_guard lock(mutex);
    sum += std::async(triangle, n).get() + triangle(n);
  })(std::vector(8, 10000));
  BOOST_TEST(sum_of_ranks(static_cast<size_t>(sum)) == 16U * 50005000);
}

BOOST_AUTO_TEST_CASE(jobs_may_block_on_a_farm) {
  std::once_flag once;
  std::vector<int> table;
  const auto look_up = [&](int n) {
    std::call_once(once, [&] { table = ast::Farm(triangle)(std::views::iota(0, 9)); });
    return table[3] + std::async(std::launch::async, [n] { return ast::Farm(triangle)({n})[0]; }).get();
  };
  BOOST_TEST(ast::Farm(look_up)(std::vector{1, 2, 3, 4}) == (std::vector{7, 9, 12, 16}));
}

BOOST_AUTO_TEST_CASE(a_farm_is_not_starved_by_other_calls, *on_cpus) {
  std::atomic<bool> has_run = false;
  std::atomic<int> calls_before = 0;
  ast::Vector<int> v(64);
  constexpr int calls = 200;
  for (int call = 0; call < calls; ++call)
    ast::Map([&](size_t index) {
      if (index == 0 && !has_run) ++calls_before;
      if (!has_run) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      return 0;
    }).async()(v, ast::indices(v.size()));
  ast::farm([&] { has_run = true; });
  ast::wait();
  BOOST_TEST(calls_before < calls);
}

BOOST_AUTO_TEST_CASE(the_first_failing_item_reaches_the_caller, *on_one_rank) {
  std::atomic<int> started = 0;
  const auto farm = ast::Farm([&](int n) {
    ++started;
    if (n % 10 >= 3) throw std::domain_error(std::to_string(n));
    return triangle(n);
  });
  const auto is_of_item_3 = [](const std::domain_error& error) { return std::string(error.what()) == "3"; };
  BOOST_CHECK_EXCEPTION(farm(std::views::iota(0, 10)), std::domain_error, is_of_item_3);
  int next = 0;
  int delivered = 0;
  BOOST_CHECK_EXCEPTION(farm.stream([&] { return std::optional(next++); }, [&](int /*result*/) { ++delivered; }),
                        std::domain_error, is_of_item_3);
  BOOST_TEST(delivered == 3);
  BOOST_CHECK_THROW(
      farm.stream([] { return std::optional(1); }, [](int /*result*/) { throw std::range_error("sink"); }),
      std::range_error);
  BOOST_CHECK_THROW(ast::farm([] {}, [&] { farm({4}); }), std::domain_error);
  BOOST_TEST(farm({2}) == std::vector{3});
}

BOOST_AUTO_TEST_CASE(a_failed_call_belongs_to_its_job, *on_cpus* on_one_rank) {
  const auto fail = [] {
    ast::Vector<int> v(10);
    ast::Map([](int /*x*/) -> int { throw std::domain_error("task"); })(v, v);
  };
  BOOST_CHECK_THROW(ast::farm(fail), std::domain_error);
  ast::wait();
  fail();
  const auto catches = [&](bool fails) {
    if (fails) fail();
    try {
      ast::wait();
    } catch (const std::domain_error&) {
      return true;
    }
    return false;
  };
  BOOST_TEST(ast::Farm(catches)({false, true, false, true}) == (std::vector{false, true, false, true}));
  BOOST_CHECK_THROW(ast::wait(), std::domain_error);
}

BOOST_AUTO_TEST_CASE(a_job_waits_for_its_own_calls_only, *on_one_rank) {
  ast::Vector<int> held(10);
  std::optional view = held.write();
  // Its call can end only after the farm has.
  std::async([&] { ast::Map(count_up).async()(held, held); }).get();
  std::async([] {
    ast::farm([] {
      ast::Vector<int> own(10);
      ast::Map(count_up)(own, own);
      ast::wait();
    });
  }).get();
  view.reset();
  check_elements(held, std::vector(10, 1));
}

BOOST_AUTO_TEST_CASE(jobs_wait_for_the_views_of_a_sink) {
  ast::Vector<int> v(100);
  size_t next = 0;
  int sum = 0;
  ast::Farm([&](size_t index) {
    ast::Map(count_up)(ast::slice(v, index, 1), ast::slice(v, index, 1));
    return index;
  })
      .stream([&] { return next < v.size() ? std::optional(next++) : std::nullopt; },
              [&](size_t index) { sum += v.read()[index]; });
  BOOST_TEST(sum == 100);
}

BOOST_AUTO_TEST_CASE(a_view_that_a_job_returns_is_the_callers) {
  ast::Vector<int> v(10);
  const auto views = ast::farm([&] { return v.read(); });
  check_refused([&] { ast::Map(count_up)(v, v); }, {"view"});
}

BOOST_AUTO_TEST_CASE(a_job_hears_of_a_failure_that_it_inherits, *on_cpus* on_one_rank) {
  ast::Vector<int> failed(10);
  ast::Vector<int> out(10);
  ast::Map([](int) -> int { throw std::domain_error("no"); })(failed, failed);
  BOOST_CHECK_THROW(ast::farm([&] { ast::Map(count_up)(out, failed); }), std::domain_error);
  BOOST_CHECK_THROW(ast::wait(), std::domain_error);
}

BOOST_AUTO_TEST_CASE(a_job_that_catches_an_inherited_failure_hides_it_from_no_one, *on_cpus* on_one_rank) {
  ast::Vector<int> failed(10);
  ast::Map([](int) -> int { throw std::domain_error("no"); })(failed, failed);
  const auto catches = [&](bool waits) {
    std::vector outputs(20, ast::Vector<int>(10));
    for (ast::Vector<int>& out : outputs) ast::Map(count_up)(out, failed);
    try {
      if (waits) ast::wait();
      else static_cast<void>(outputs.front().read());
    } catch (const std::domain_error&) {
      return true;
    }
    return false;
  };
  BOOST_TEST(ast::Farm(catches).in_flight(1)({false, true, false}) == std::vector(3, true));
  BOOST_CHECK_THROW(static_cast<void>(failed.read()), std::domain_error);
  ast::wait();
}

BOOST_AUTO_TEST_CASE(a_view_of_the_caller_counts_as_the_jobs_own, *on_one_rank) {
  ast::Vector<int> v{3, 4};
  const auto view = v.read();
  BOOST_TEST(ast::Farm([&](int n) { return n + ast::Reduce(std::plus<>{})(v); })(view) == (std::vector{10, 11}));
  check_refused([&] { ast::farm([&] { ast::farm([&] { ast::Map(count_up)(v, v); }); }); }, {"view"});
}

BOOST_AUTO_TEST_SUITE_END()
