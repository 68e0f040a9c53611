// The functions that generator.cpp has written give the same on a device as on the host.
#include "support/harness.hpp"

#include <generated_functions.hpp>

BOOST_FIXTURE_TEST_CASE(generated_functions_mean_the_same_everywhere, UsesEveryDevice) {
  for (const std::int64_t n : {0L, 1L, -1L, 200L, -40000L, 0x1234'5678'9ABC'DEF1L, LONG_MIN})
    for (const float x : {0.0F, 2.5F, -0.3F, 1e8F}) {
      ast::Vector<Outcome> outcomes(generated_count);
      ast::Map(generated)(outcomes, ast::indices(generated_count), n, x);
      const auto on_device = outcomes.read();
      for (std::size_t number = 0; number < generated_count; ++number)
        BOOST_TEST_CONTEXT("generated_" << number << "(" << n << ", " << x << ")") {
          const Outcome on_host = generated(number, n, x);
          BOOST_TEST(on_device[number].integer == on_host.integer);
          BOOST_TEST(on_device[number].real == on_host.real);
        }
    }
}
