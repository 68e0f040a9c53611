#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/scan.hpp>

#include <atomic>
#include <functional>
#include <latch>
#include <thread>

using ast::Device;
using ast::Edge;

BOOST_AUTO_TEST_SUITE(misuse)

ASTERISM_FUNCTION(int, centre, (ast::Region2D<int> r), { return r(0, 0); });
ASTERISM_FUNCTION(int, head, (ast::Row<int> row), { return row(0); });

BOOST_AUTO_TEST_CASE(shapes_that_differ_are_named_and_nothing_is_written) {
  ast::Matrix<int> out(2, 3, 7);
  const ast::Matrix<int> turned(3, 2);
  const auto add = ast::Map(std::plus<>{}).name("sum");
  check_refused([&] { add(out, out, turned); },
                {"Map \"sum\"", "argument 3 has shape 3 x 2", "the output has shape 2 x 3"});
  check_refused([&] { add(out, out, ast::Vector<int>(6)); }, {"argument 3 has shape 6"});
  check_refused([&] { ast::Map(head)(out, ast::rows(turned)); }, {"argument 2", "3 x 2", "2 x 3", "rows()"});
  check_refused([&] { ast::Scan(std::plus<>{})(out, turned); }, {"Scan", "3 x 2", "2 x 3"});
  check_refused([&] { ast::MapOverlap(centre).radius(1, 1)(out, turned); }, {"MapOverlap", "3 x 2", "2 x 3"});
  check_refused([&] { ast::MapReduce(std::plus<>{}, std::plus<>{})(out, turned); },
                {"MapReduce", "argument 2", "argument 1"});
  check_refused([] { ast::Reduce(std::plus<>{})(ast::indices(-1)); }, {"Reduce", "negative"});
  check_elements(out, std::vector(6, 7));
}

BOOST_AUTO_TEST_CASE(bad_radii_and_edges) {
  ast::Matrix<int> m(2, 3);
  const auto stencil = ast::MapOverlap(centre);
  check_refused([&] { stencil(m, m); }, {"has 2 axes", "0 radii"});
  check_refused([&] { stencil.radius(1, 1, 1)(m, m); }, {"has 2 axes", "3 radii"});
  check_refused([&] { stencil.radius(1, -1)(m, m); }, {"radius -1"});
  check_refused([&] { stencil.radius(1, 1).edge(Edge::Pad, Edge::Pad, Edge::Pad)(m, m); }, {"3 modes"});
  check_refused([&] { ast::MapReduce(centre, std::plus<>{})(ast::region(m).radius(1, 1).edge(Edge::None)); },
                {"Edge::None"});
}

BOOST_AUTO_TEST_CASE(on_keeps_a_call_to_one_kind_or_throws) {
  for (const Device kind : {Device::Cpu, Device::Cuda, Device::OpenCl}) {
    const std::string name = "only " + std::to_string(static_cast<int>(kind));
    const auto sum = ast::Reduce(std::plus<>{}).on(kind).name(name);
    if (!is_under_test(kind)) {
      check_refused([&] { sum(ast::Vector<int>(9, 1)); }, {name, "no worker", " is 0"});
      continue;
    }
    with_cut(1, [&] { BOOST_TEST(sum(ast::Vector<int>(9, 1)) == 9); });
    BOOST_TEST(sum_of_ranks(ast::report().at(name).on(kind).tasks) == 9U);
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(exceptions, *boost::unit_test::precondition(Needs{Device::Cpu}) * on_one_rank)

ASTERISM_FUNCTION(int, next, (int x), { return x + 1; });

namespace {

int refuse_three(int x) { return x == 3 ? throw std::domain_error("three") : x; }

ast::Vector<int> failed_vector() {
  ast::Vector<int> v{1, 2, 3, 4, 5};
  ast::Map(refuse_three)(v, v);
  return v;
}

} // namespace

BOOST_AUTO_TEST_CASE(a_read_throws_once_and_other_data_works) {
  for_each_cut(5, [] {
    ast::Vector<int> v = failed_vector();
    ast::Vector<int> other{1};
    ast::Map(next)(other, other);
    check_elements(other, {2});
    BOOST_CHECK_THROW(static_cast<void>(v.read()), std::domain_error);
    v = filled(std::move(v), std::vector{1, 1, 1, 1, 1});
    ast::Map(next)(v, v);
    check_elements(v, std::vector(5, 2));
    BOOST_CHECK_NO_THROW(ast::wait());
  });
}

BOOST_AUTO_TEST_CASE(wait_throws_once) {
  for_each_cut(5, [] {
    const ast::Vector<int> v = failed_vector();
    BOOST_CHECK_THROW(ast::wait(), std::domain_error);
    BOOST_CHECK_NO_THROW(ast::wait());
    BOOST_CHECK_NO_THROW(static_cast<void>(v.read()));
  });
}

BOOST_AUTO_TEST_CASE(what_is_computed_from_a_failure_throws_too) {
  for_each_cut(5, [] {
    ast::Vector<int> v = failed_vector();
    ast::Vector<int> derived(5);
    ast::Scan(std::plus<>{})(derived, v);
    BOOST_CHECK_THROW(ast::Reduce(std::plus<>{})(v), std::domain_error);
    BOOST_CHECK_THROW(static_cast<void>(derived.read()), std::domain_error);
    ast::Map(next)(v, 0);
    check_elements(v, std::vector(5, 1));
    BOOST_CHECK_NO_THROW(ast::wait());
  });
}

BOOST_AUTO_TEST_CASE(wait_never_passes_over_a_call_that_did_not_run) {
  const ast::Vector<int> v = failed_vector();
  BOOST_CHECK_THROW(ast::Reduce(std::plus<>{})(v), std::domain_error);
  ast::Vector<int> derived(5);
  ast::Map(next)(derived, v);
  BOOST_CHECK_THROW(ast::wait(), std::domain_error);
  BOOST_CHECK_NO_THROW(ast::wait());
}

BOOST_AUTO_TEST_CASE(a_call_that_waits_throws_itself) {
  for_each_cut(5, [] {
    ast::Vector<int> v{1, 2, 3, 4, 5};
    BOOST_CHECK_THROW(ast::MapReduce(refuse_three, std::plus<>{})(v), std::domain_error);
    const std::function<int(int, int)> throwing = [](int, int) -> int { throw std::domain_error("operator"); };
    BOOST_CHECK_THROW(ast::Scan(throwing)(v, v), std::domain_error);
    BOOST_CHECK_NO_THROW(static_cast<void>(v.read()));
    BOOST_CHECK_NO_THROW(ast::wait());
  });
}

BOOST_AUTO_TEST_CASE(a_task_that_would_wait_gets_an_error) {
  const ast::Vector<int> table{1};
  ast::Vector<int> v(2);
  check_refused([&] { ast::Map([&] { return table.read()[0]; })(v); }, {"runs as a task"});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(waiting_for_ones_own_view_through_another_threads_calls_is_refused, *on_one_rank) {
  ast::Vector<int> a(100);
  ast::Vector<int> b(100);
  ast::Vector<int> c(100);
  const ast::Vector<int> ones(100, 1);
  {
    const auto view = a.write();
    std::thread([&] {
      ast::Map(std::plus<>{})(b, a, ones);
      ast::Map(std::plus<>{})(c, b, ones);
    }).join();
    check_refused([&] { (void)b.read(); }, {"another thread's call"});
    check_refused([&] { (void)c.read(); }, {"another thread's call"});
    check_refused([&] { ast::Reduce(std::plus<>{})(c); }, {"another thread's call"});
    BOOST_TEST(ones.read()[0] == 1);
    view[0] = 5;
  }
  BOOST_TEST(c.read()[0] == 7);
}

namespace {

using Read = std::function<void(const ast::Vector<int>&)>;

// Each thread writes one container and reads the next one. Gives how many of the reads threw.
int refusals_in_a_circle(std::size_t threads, const Read& read) {
  std::vector<ast::Vector<int>> containers(threads, ast::Vector<int>(100));
  std::latch all_are_open(static_cast<std::ptrdiff_t>(threads));
  std::atomic<int> refusals = 0;
  std::vector<std::jthread> running;
  running.reserve(threads);
  for (std::size_t index = 0; index < threads; ++index)
    running.emplace_back([&, index] {
      const auto view = containers[index].write();
      all_are_open.arrive_and_wait();
      try {
        read(containers[(index + 1) % threads]);
      } catch (const ast::Error& error) {
        if (std::string_view(error.what()).find("view that this thread has open") != std::string_view::npos) ++refusals;
      }
    });
  running.clear();
  return refusals;
}

} // namespace

BOOST_AUTO_TEST_CASE(the_wait_that_closes_a_circle_of_views_is_refused, *on_one_rank) {
  const Read by_view = [](const auto& other) { static_cast<void>(other.read()); };
  const Read by_fold = [](const auto& other) { ast::Reduce(std::plus<>{})(other); };
  const Read by_copy = [](const auto& other) { static_cast<void>(ast::Vector<int>(other).read()); };
  for (const Read& read : {by_view, by_fold, by_copy})
    for (const std::size_t threads : {2UL, 3UL}) BOOST_TEST(refusals_in_a_circle(threads, read) == 1);
}

BOOST_AUTO_TEST_CASE(waiting_for_all_calls_in_a_circle_of_views_is_refused, *on_one_rank) {
  ast::Vector<int> a(100);
  ast::Vector<int> b(100);
  ast::Vector<int> sums(100);
  std::latch b_is_open(1);
  std::atomic<int> refusals = 0;
  const auto count_refusal = [&](const auto& wait) {
    try {
      wait();
    } catch (const ast::Error&) {
      ++refusals;
    }
  };
  std::jthread other;
  {
    const auto view = a.write();
    other = std::jthread([&] {
      const auto others_view = b.write();
      b_is_open.count_down();
      count_refusal([&] { static_cast<void>(a.read()); });
    });
    b_is_open.wait();
    ast::Map(std::plus<>{})(sums, b, b);
    count_refusal(ast::wait);
  }
  other.join();
  BOOST_TEST(refusals == 1);
}
