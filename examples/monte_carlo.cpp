// Estimates pi from random darts. The count of hits is the same on every device.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <iostream>
#include <numbers>

namespace ast = asterism;

// In whole numbers, which no device rounds.
ASTERISM_FUNCTION(int, hits, (size_t dart, ast::Random r), {
  (void)dart;
  const uint64_t x = ast::bits(&r) / 2;
  const uint64_t y = ast::bits(&r) / 2;
  return x * x + y * y < (uint64_t)1 << 62 ? 1 : 0;
});

const char* const example::usage = "\nThrows 100 million darts at a quarter circle.";

void example::run(const Arguments& /*arguments*/) {
  constexpr std::size_t rounds = 10;
  constexpr std::size_t darts = 10'000'000;
  std::int64_t count = 0;
  for (std::size_t round = 1; round <= rounds; ++round) {
    count += ast::MapReduce(hits, std::plus<>{})(ast::indices(darts), ast::random(2025, round));
    show_progress(round, rounds);
  }
  std::cout << count << " hits\n";
  // Four standard deviations.
  check("pi", 4 * static_cast<double>(count) / (rounds * darts), std::numbers::pi,
        4 * 1.642 / std::sqrt(rounds * darts));
}
