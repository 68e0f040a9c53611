// A library that makes calls and returns before they have run.
#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>

ASTERISM_FUNCTION(int, next, (int x), { return x + 1; });

extern "C" void count_up(asterism::Vector<int>& values, int times) {
  for (int call = 0; call < times; ++call) asterism::Map(next)(values, values);
}
