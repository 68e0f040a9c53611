// Waits that have a deadline.
#include "support/harness.hpp"

#include "src/runtime/progress.hpp"

#include <sys/resource.h>

#include <thread>

using namespace std::chrono_literals;
using ast::detail::Countdown;
using Clock = std::chrono::steady_clock;

namespace {

long sleeps_of_this_thread() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

} // namespace

BOOST_AUTO_TEST_SUITE(timed_waits)

BOOST_AUTO_TEST_CASE(a_thread_sleeps_until_the_end_without_polling) {
  Countdown countdown(2);
  const std::jthread counter([&] {
    for (int count = 0; count < 2; ++count) {
      std::this_thread::sleep_for(50ms);
      countdown.count_down();
    }
  });
  const long before = sleeps_of_this_thread();
  const Clock::time_point deadline = Clock::now() + 60s;
  countdown.wait_until(deadline);
  BOOST_TEST((Clock::now() < deadline));
  BOOST_TEST(countdown.is_done());
  BOOST_TEST(sleeps_of_this_thread() - before < 20);
}

BOOST_AUTO_TEST_CASE(a_thread_gives_up_at_the_deadline) {
  const Countdown countdown(1);
  const Clock::time_point deadline = Clock::now() + 20ms;
  countdown.wait_until(deadline);
  BOOST_TEST((Clock::now() >= deadline));
  BOOST_TEST(!countdown.is_done());
}

BOOST_AUTO_TEST_SUITE_END()
