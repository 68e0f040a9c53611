#include "schedulers/planner.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

using namespace asterism::detail;
using std::size_t;

BOOST_AUTO_TEST_SUITE(planner)

BOOST_AUTO_TEST_CASE(a_small_call_or_a_lone_device_gets_one_task) {
  BOOST_TEST(plan({.elements = 1000}, {.cpus = 16, .devices = 1}).size() == 2U);
  BOOST_TEST(plan({.elements = 1 << 28}, {.devices = 1}).size() == 2U);
  BOOST_TEST(plan({.elements = 1 << 28}, {.devices = 2}) == (Cut{0, 1 << 27, 1 << 28}));
}

BOOST_AUTO_TEST_CASE(costly_elements_make_more_tasks) {
  BOOST_TEST(plan({.elements = 4096, .work_per_element = 256}, {.cpus = 16}).size() > 16U);
}

BOOST_AUTO_TEST_CASE(rounding_on_cpus_does_not_depend_on_their_number) {
  for (const size_t elements : {100000UL, 5000001UL, 1UL << 30})
    BOOST_TEST(plan({.elements = elements}, {.cpus = 1}) == plan({.elements = elements}, {.cpus = 48}));
}

BOOST_AUTO_TEST_CASE(every_cut_covers_the_call_within_its_limits) {
  std::mt19937_64 engine(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto up_to = [&](size_t bits) { return 1 + engine() % (size_t{1} << engine() % bits); };
  for (int trial = 0; trial < 2000; ++trial) {
    const size_t plane = up_to(20);
    const size_t planes = up_to(14);
    const Workload workload{plane * planes, plane, engine() % 2 == 0, engine() % 3, up_to(10), plane * up_to(18)};
    const Cut cut = plan(workload, {engine() % 20, 1 + engine() % 2});
    BOOST_REQUIRE(cut.front() == 0 && cut.back() == workload.elements);
    for (size_t task = 0; task + 1 < cut.size(); ++task)
      BOOST_REQUIRE(cut[task] < cut[task + 1] && cut[task + 1] - cut[task] <= workload.longest_task &&
                    (!workload.whole_planes || cut[task] % plane == 0));
  }
}

BOOST_AUTO_TEST_SUITE_END()
