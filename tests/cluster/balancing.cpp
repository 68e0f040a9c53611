// Rows go where the time is. These hold for any number of ranks, unless the shares are given.
#include "support/harness.hpp"
#include "support/shares.hpp"

#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>

#include <cstdlib>
#include <thread>

using std::size_t;
namespace cluster = ast::cluster;

namespace {

constexpr size_t rows = 96;
constexpr int steps = 40;

// The first quarter of the rows sleep, which takes as long on a busy machine.
const auto slow_at_the_top = [](size_t row, int value) {
  if (row < rows / 4) std::this_thread::sleep_for(std::chrono::microseconds(500));
  return value + static_cast<int>(row);
};

size_t rows_done_here(const std::string& name, const std::function<void()>& call) {
  const auto so_far = [&] { return ast::report().at(name).cpu.elements; };
  const size_t before = so_far();
  call();
  return so_far() - before;
}

bool is_set(const char* name) { return std::getenv(name) != nullptr; } // NOLINT(concurrency-mt-unsafe)

boost::test_tools::assertion_result shares_are_free(boost::unit_test::test_unit_id /*test*/) {
  const bool are_set = is_set("ASTERISM_RANK_SHARE") || is_set("ASTERISM_TEST_RANDOM_SHARES");
  return cluster::size() > 1 && !are_set && devices_under_test() == std::vector{ast::Device::Cpu};
}

} // namespace

BOOST_AUTO_TEST_SUITE(balancing, *boost::unit_test::precondition(shares_are_free))

BOOST_AUTO_TEST_CASE(a_rank_with_slow_rows_hands_some_over) {
  ast::wait(); // which ends the earlier tests' async calls
  ast::Vector<int> v(rows);
  ast::Vector<int> together(rows);
  ast::Vector<int> unrelated(rows);
  const auto own_rows = [&] {
    const auto own = cluster::read_local(v);
    return std::pair(own.first_row(), own.rows());
  };
  const auto own = own_rows();
  const auto step = [&](ast::Vector<int>& out, const ast::Vector<int>& in) {
    ast::Map(slow_at_the_top).name("slow at the top")(out, ast::indices(rows), in);
  };
  for (int done = 0; done < steps; ++done) step(v, v);

  const size_t of_v = rows_done_here("slow at the top", [&] { step(together, v); });
  BOOST_TEST(sum_of_ranks(of_v) == rows);
  if (cluster::rank() == 0) BOOST_TEST(of_v < rows / 4);
  BOOST_TEST(rows_done_here("slow at the top", [&] { step(unrelated, unrelated); }) == own.second);

  BOOST_TEST((own_rows() == own));
  {
    const auto local = cluster::read_local(v);
    for (size_t row = 0; row < local.rows(); ++row) BOOST_TEST(local[row] == steps * static_cast<int>(own.first + row));
  }
  check_elements(together, tabulate(rows, [](size_t row) { return (steps + 1) * static_cast<int>(row); }));
}

BOOST_AUTO_TEST_CASE(a_rank_that_waits_for_halos_does_not_count_as_slow) {
  ast::wait();
  constexpr size_t cells = 2048;
  const auto slow_in_the_first_third = [](ast::Region1D<int> region, size_t at) {
    if (at % 16 == 0) std::this_thread::sleep_for(std::chrono::microseconds(at < cells / 3 ? 500 : 1));
    return std::max(region(-1), region(1)) + 1;
  };
  ast::Vector<int> now(cells);
  ast::Vector<int> next(cells);
  const auto step = [&] {
    ast::MapOverlap(slow_in_the_first_third).radius(1).name("slow stencil")(next, now, ast::indices(cells));
    swap(now, next);
  };
  // Its first steps have no hold for their messages to join, so they must not be the ones that are compared.
  {
    const KeepsRowsAtHome for_now;
    for (int done = 0; done < 6; ++done) step();
  }
  for (int done = 6; done < steps; ++done) step();
  const size_t done_here = rows_done_here("slow stencil", step);
  if (cluster::rank() == 0) BOOST_TEST(done_here < cells / 4 + cells / 24);
  check_elements(now, std::vector(cells, steps + 1));
}

BOOST_AUTO_TEST_CASE(async_calls_are_compared_at_waits) {
  ast::Vector<int> v(rows);
  const auto step = [&] { ast::Map(slow_at_the_top).async().name("async")(v, ast::indices(rows), v); };
  for (int done = 1; done <= steps; ++done) {
    step();
    if (done % 4 == 0) ast::wait();
  }
  const size_t own = rows_done_here("async", step);
  if (cluster::rank() == 0) BOOST_TEST(own < rows / 4);
  ast::wait();
}

BOOST_AUTO_TEST_CASE(rows_stay_where_a_local_view_wants_them_at_every_step) {
  ast::Vector<int> v(rows);
  const auto step = [&] { ast::Map(slow_at_the_top).name("viewed")(v, ast::indices(rows), v); };
  size_t own = 0;
  for (int done = 0; done < steps / 2; ++done) {
    step();
    own = cluster::read_local(v).rows();
  }
  BOOST_TEST(rows_done_here("viewed", step) == own);
}

BOOST_AUTO_TEST_SUITE_END()
