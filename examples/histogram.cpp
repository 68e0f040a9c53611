// A histogram is a sum by key into a dense vector.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <iomanip>
#include <iostream>

namespace ast = asterism;

// Each bin is a quarter wide. The outer two take the tails.
ASTERISM_FUNCTION(int, bin_of_sample, (ast::Random r),
                  { return min(max((int)floor(4 * ast::normal(&r)) + 12, 0), 23); });

const char* const example::usage = "\nDraws the histogram of four million normal random numbers.";

void example::run(const Arguments& /*arguments*/) {
  constexpr int samples = 4'000'000;
  ast::Vector<int> bins(samples);
  ast::Map(bin_of_sample)(bins, ast::random(1));
  ast::Vector<int> counts(24);
  ast::ReduceByKey(std::plus<>{}).into(counts, bins, 1);
  for (int bin = 0; const int count : counts.read())
    std::cout << std::setw(6) << (bin++ - 12) / 4.0 << ' ' << std::string(static_cast<std::size_t>(count / 6000), '#')
              << '\n';
  const double within_one = ast::Reduce(std::plus<>{})(ast::slice(counts, 8, 8));
  check("the share between -1 and 1", within_one / samples, std::erf(std::sqrt(0.5)), 0.001);
}
