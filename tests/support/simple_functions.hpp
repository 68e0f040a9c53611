// One function for each way of reading, for the tests of the runtime.
#pragma once

#include <asterism/portable.hpp>

ASTERISM_FUNCTION(int, numbered, (size_t i), { return (int)i; });
ASTERISM_FUNCTION(int, count_up, (int x), { return x + 1; });
ASTERISM_FUNCTION(int, slope, (asterism::Region1D<int> r), { return r(1) - r(-1); });
ASTERISM_FUNCTION(int, mirrored, (size_t i, asterism::Vec<int> v), { return v(v.size - 1 - i); });
