// The same names as in portable.cpp, with other meanings.
#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>

ASTERISM_CONSTANT(int, factor, 10);
ASTERISM_FUNCTION(int, scale, (int x), { return factor * x + 1; });

// NOLINTNEXTLINE(misc-use-internal-linkage): portable.cpp calls it
asterism::Vector<int> scale_in_other_file(const asterism::Vector<int>& in) {
  asterism::Vector<int> out(in.size());
  asterism::Map(scale)(out, in);
  return out;
}
