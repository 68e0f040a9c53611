// A program whose report the test of the command looks at.
#include <asterism/arguments.hpp>
#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/report.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>

#include <iostream>

namespace ast = asterism;

ASTERISM_FUNCTION(float, wave, (size_t i), { return sin((float)i) * sin((float)i); });

ASTERISM_FUNCTION(float, below_one, (float x), {
  while (x >= 1) x /= 2;
  return x;
});

int main() {
  constexpr std::size_t size = 1 << 20;
  ast::Vector<float> values(size);
  for (int call = 0; call < 8; ++call) ast::Map(wave).name("<wave> & \"more\" é\xe9")(values, ast::indices(size));
  // In a batch they might go to a device with the others, whose first run of a kernel teaches it nothing.
  ast::wait();
  ast::Map(below_one)(values, values);
  ast::wait();
  std::cout << "mean " << std::lround(100 * ast::Reduce(std::plus<>{})(values) / size) << '\n' << ast::report();
}
