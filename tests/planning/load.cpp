// The time for which a rank counts as working.
#include "src/runtime/load.hpp"

#include <boost/test/unit_test.hpp>

using asterism::detail::Load;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(load, *boost::unit_test::tolerance(1e-9))

BOOST_AUTO_TEST_CASE(time_that_overlaps_counts_once) {
  const Load::Clock::time_point start(1s);
  Load load;
  load.add(start, start + 2s);
  load.add(start + 1s, start + 3s);
  load.add(start + 1s, start + 3s);
  BOOST_TEST(load.seconds() == 3.0);
}

BOOST_AUTO_TEST_CASE(waiting_for_messages_does_not_count) {
  const Load::Clock::time_point start(1s);
  Load load;
  load.add(start - 1s, start, Load::Timing::Plain, 1);
  BOOST_TEST(load.needs_a_whole_batch());
  load.add(start, start + 1s, Load::Timing::KeptWhole, 4);
  int batches = 1;
  while (!load.needs_a_whole_batch()) load.add(start, start + 100s * batches++, Load::Timing::BesideMessages, 4);
  BOOST_TEST(batches > 4);
  BOOST_TEST(load.seconds() == 1.0 + batches);
}

BOOST_AUTO_TEST_SUITE_END()
