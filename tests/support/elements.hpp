// Element types and operators that several suites use.
#pragma once

#include <asterism/portable.hpp>

#include <cstring>

// Joining is associative but not commutative, and anything but touching intervals poisons the result.
ASTERISM_STRUCT(Interval, { int first, last; });
ASTERISM_FUNCTION(Interval, join, (Interval a, Interval b), {
  const bool touch = a.last == b.first && a.first >= 0 && a.first < a.last && b.first < b.last;
  const Interval joined = {touch ? a.first : -1, touch ? b.last : -1};
  return joined;
});

inline Interval unit_interval(std::size_t index) { return {static_cast<int>(index), static_cast<int>(index) + 1}; }

ASTERISM_STRUCT(Bytes3, { uint8_t at[3]; });
ASTERISM_STRUCT(Bytes12, { uint32_t at[3]; });
ASTERISM_STRUCT(Bytes512, { uint32_t at[128]; });

ASTERISM_FUNCTION(Bytes3, add3, (Bytes3 a, Bytes3 b), {
  for (int i = 0; i < 3; ++i) a.at[i] = (uint8_t)(a.at[i] + b.at[i]);
  return a;
});
ASTERISM_FUNCTION(Bytes12, add12, (Bytes12 a, Bytes12 b), {
  for (int i = 0; i < 3; ++i) a.at[i] += b.at[i];
  return a;
});
ASTERISM_FUNCTION(Bytes512, add512, (Bytes512 a, const Bytes512& b), {
  for (int i = 0; i < 128; ++i) a.at[i] += b.at[i];
  return a;
});

template <class T>
  requires std::is_same_v<T, Interval> || requires(T value) { value.at[0]; }
bool operator==(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;
}
