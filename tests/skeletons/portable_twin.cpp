// The same names as in portable.cpp, with other meanings.
#include <asterism/portable.hpp>

// No header has yet included <math.h> or <stdlib.h>, so these are C's functions of doubles and of an int.
// NOLINTBEGIN(performance-type-promotion-in-math-fn,clang-diagnostic-absolute-value): that is the point
ASTERISM_FUNCTION(size_t, global_math, (size_t i), {
  return 100 * sizeof(::sqrt(1.0f)) + 10 * sizeof(::abs(1L)) + sizeof(::fmax(1.0f, ::floor(2.0f))) + i;
});
// NOLINTEND(performance-type-promotion-in-math-fn,clang-diagnostic-absolute-value)

#include <asterism/map.hpp>
#include <asterism/vector.hpp>

ASTERISM_CONSTANT(int, factor, 10);
ASTERISM_FUNCTION(int, scale, (int x), { return factor * x + 1; });

// NOLINTNEXTLINE(misc-use-internal-linkage): portable.cpp calls it
asterism::Vector<int> scale_in_other_file(const asterism::Vector<int>& in) {
  asterism::Vector<int> out(in.size());
  asterism::Map(scale)(out, in);
  return out;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): portable.cpp calls it
asterism::Vector<size_t> global_math_in_other_file() {
  asterism::Vector<size_t> out(2);
  asterism::Map(global_math)(out, asterism::indices(2));
  return out;
}
