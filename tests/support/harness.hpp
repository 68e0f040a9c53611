// What the suites share: a fixture that watches the devices, cuts to try, seeded data and checks.
#pragma once

#include "support/devices.hpp"
#include "support/tabulate.hpp"

#include <asterism/arguments.hpp>
#include <asterism/cluster.hpp>
#include <asterism/error.hpp>
#include <asterism/map.hpp>
#include <asterism/map_reduce.hpp>
#include <asterism/matrix.hpp>
#include <asterism/operators.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/report.hpp>
#include <asterism/scalar.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>

#include <boost/test/unit_test.hpp>

#include <functional>
#include <initializer_list>
#include <string>

std::size_t sum_of_ranks(std::size_t own);

// Fails a test in which a kind of worker under test ran no task.
class UsesEveryDevice {
public:
  UsesEveryDevice();
  void teardown() const;

private:
  ast::Report before_;
};

// A precondition of a test.
struct Needs {
  ast::Device kind;
  boost::test_tools::assertion_result operator()(boost::unit_test::test_unit_id /*test*/) const;
};

// A precondition of the tests that catch a function's exception, share containers among threads, or count tasks.
boost::test_tools::assertion_result has_one_rank(boost::unit_test::test_unit_id test);
inline const auto on_one_rank = boost::unit_test::precondition(has_one_rank);

// Runs `body` with the planner's cut, and with others down to one element a task. In some the kinds take turns, in
// one they are dealt chunks, and in one the calls are batched.
void for_each_cut(std::size_t elements, const std::function<void()>& body);

// Runs `body` with tasks of that size, which the kinds of worker take in turn.
void with_cut(std::size_t elements_per_task, const std::function<void()>& body);

// From -limit to limit.
std::vector<int> random_ints(std::size_t count, unsigned seed, int limit = 100);

// Checks that `action` throws ast::Error with all those words in its message.
void check_refused(const std::function<void()>& action, std::initializer_list<std::string_view> words);

void report_difference(std::size_t actual_size, std::size_t expected_size, std::size_t first_wrong);

template <class Container, class Values>
Container filled(Container container, const Values& values) {
  std::transform(values.begin(), values.end(), container.write().begin(),
                 [](auto value) { return static_cast<typename Container::value_type>(value); });
  return container;
}

template <class Container>
void check_elements(const Container& container, const std::vector<typename Container::value_type>& expected) {
  const auto actual = container.read();
  const auto wrong = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first;
  report_difference(actual.size(), expected.size(), static_cast<std::size_t>(wrong - actual.begin()));
}
