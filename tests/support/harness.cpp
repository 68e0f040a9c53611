#include "support/harness.hpp"

#include <asterism/detail/testing.hpp>

#include <numeric>
#include <random>

namespace {

std::size_t tasks_on(const ast::Report& report, ast::Device kind) {
  std::size_t tasks = 0;
  for (const ast::SkeletonReport& skeleton : report.skeletons)
    if (skeleton.name != "Copy") tasks += skeleton.on(kind).tasks;
  return tasks;
}

void run_with(const ast::detail::ForcedCut& cut, const std::function<void()>& body) {
  struct Restore {
    ~Restore() { ast::detail::force_cut({}); }
  } const restore;
  ast::detail::force_cut(cut);
  BOOST_TEST_CONTEXT("elements a task: " << cut.elements_per_task << ", kinds in turn: " << cut.deal_to_kinds
                                         << ", dealt: " << cut.as_grains << ", lanes: " << cut.least_lanes) {
    body();
  }
}

} // namespace

std::size_t sum_of_ranks(std::size_t own) {
  const std::vector<std::size_t> all = ast::detail::values_of_ranks("a test's sum", own);
  return std::reduce(all.begin(), all.end());
}

UsesEveryDevice::UsesEveryDevice() : before_(ast::report()) {}

void UsesEveryDevice::teardown() const {
  ast::wait();
  const ast::Report after = ast::report();
  // A rank may have owned no row.
  for (const ast::Device kind : devices_under_test())
    BOOST_TEST(sum_of_ranks(tasks_on(after, kind) - tasks_on(before_, kind)) > 0U,
               "kind " << static_cast<int>(kind) << " ran a task");
}

boost::test_tools::assertion_result Needs::operator()(boost::unit_test::test_unit_id /*test*/) const {
  boost::test_tools::assertion_result result(is_under_test(kind));
  result.message() << "it needs a kind of worker that is not under test";
  return result;
}

boost::test_tools::assertion_result has_one_rank(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(ast::cluster::size() == 1);
  result.message() << "it is about one process";
  return result;
}

void with_cut(std::size_t elements_per_task, const std::function<void()>& body) {
  run_with({elements_per_task, true}, body);
}

void for_each_cut(std::size_t elements, const std::function<void()>& body) {
  run_with({}, body);
  with_cut(elements / 3 + 1, body);
  run_with({.elements_per_task = elements / 7 + 2, .past_the_cache = true}, body);
  run_with({.elements_per_task = elements / 13 + 1, .as_grains = true}, body);
  run_with({.least_lanes = 3}, body);
  if (elements <= 64) with_cut(1, body);
}

std::vector<int> random_ints(std::size_t count, unsigned seed, int limit) {
  std::mt19937 engine(seed);
  return tabulate(count, [&](std::size_t) { return std::uniform_int_distribution(-limit, limit)(engine); });
}

void check_refused(const std::function<void()>& action, std::initializer_list<std::string_view> words) {
  try {
    action();
    BOOST_ERROR("nothing was thrown; expected \"" << *words.begin() << "\"");
  } catch (const ast::Error& error) {
    for (const std::string_view word : words)
      BOOST_TEST(std::string_view(error.what()).find(word) != std::string_view::npos,
                 '"' << error.what() << "\" has \"" << word << '"');
  }
}

void report_difference(std::size_t actual_size, std::size_t expected_size, std::size_t first_wrong) {
  BOOST_TEST(actual_size == expected_size);
  BOOST_TEST(first_wrong == actual_size,
             "element " << first_wrong << " of " << actual_size << " is the first wrong one");
}
