// A program whose report the test of the command looks at.
#include <asterism/arguments.hpp>
#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/report.hpp>
#include <asterism/vector.hpp>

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
  // Each input is brought to the host. On a device the call would just run there, and a kernel's first run is not
  // timed.
  static_cast<void>(values.read());
  ast::Map(below_one)(values, values);
  static_cast<void>(values.read());
  std::cout << "mean " << std::lround(100 * ast::Reduce(std::plus<>{})(values) / size) << '\n' << ast::report();
}
