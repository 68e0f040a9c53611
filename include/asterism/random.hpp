// Random numbers that depend only on a seed, a step and an element's flat index: not on the device, nor on the cut.
// The generator is Philox 4x32-10, by Salmon, Moraes, Dror and Shaw (2011).
#pragma once

#include <asterism/lazy.hpp>

namespace asterism {

// One element's stream, of 2^34 words.
ASTERISM_STRUCT(Random, { uint32_t key[2], counter[4], unused[4], unused_count; });

namespace detail {

ASTERISM_FUNCTION(Random, random_stream, (size_t index, uint64_t seed, uint64_t step), {
  // The counter has room for only half of the step.
  const uint64_t key = seed ^ ((step >> 32) * 0x9E3779B97F4A7C15UL);
  const Random stream = {{(uint32_t)key, (uint32_t)(key >> 32)},
                         {0, (uint32_t)step, (uint32_t)index, (uint32_t)(index >> 32)},
                         {0, 0, 0, 0},
                         0};
  return stream;
});

ASTERISM_FUNCTION(void, philox_refill, (Random * r), {
  uint32_t* const x = r->unused;
  for (int word = 0; word < 4; ++word) x[word] = r->counter[word];
  for (uint32_t turn = 0; turn < 10; ++turn) {
    const uint64_t first = 0xD2511F53UL * x[0];
    const uint64_t second = 0xCD9E8D57UL * x[2];
    x[0] = (uint32_t)(second >> 32) ^ x[1] ^ (r->key[0] + turn * 0x9E3779B9U);
    x[1] = (uint32_t)second;
    x[2] = (uint32_t)(first >> 32) ^ x[3] ^ (r->key[1] + turn * 0xBB67AE85U);
    x[3] = (uint32_t)first;
  }
  ++r->counter[0];
  r->unused_count = 4;
});

} // namespace detail

// 32 random bits.
ASTERISM_FUNCTION(uint32_t, bits, (Random * r), {
  if (r->unused_count == 0) detail::philox_refill(r);
  const uint32_t word = r->unused[0];
  // Constant indices keep the words in a GPU's registers.
  for (int next = 1; next < 4; ++next) r->unused[next - 1] = r->unused[next];
  --r->unused_count;
  return word;
});

// In [0, 1), with 24 and 53 random bits.
ASTERISM_FUNCTION(float, uniform, (Random * r), { return (float)(bits(r) >> 8) * 0x1p-24f; });
ASTERISM_FUNCTION(double, uniform_double, (Random * r), {
  const uint64_t high = bits(r);
  return (double)((high << 32 | bits(r)) >> 11) * 0x1p-53;
});

namespace detail {

// The devices' own logarithms and sines differ in their last bits. These two use only operations that round alike
// everywhere, and spell out each fused one.

// Of word / 2^32, for an odd word.
ASTERISM_FUNCTION(float, minus_log_of_fraction, (uint32_t word), {
  float halvings = 0;
  for (; word < 0x80000000U; word <<= 1) halvings += 1;
  const float x = (float)(word >> 8) * 0x1p-24f;
  const float s = (1 - x) / (1 + x);
  const float square = s * s;
  float series = 0;
  for (int odd = 15; odd > 0; odd -= 2) series = fmaf(series, square, 2 / (float)odd);
  return fmaf(halvings, 0.69314718f, s * series);
});

// Of an angle that the word picks evenly from the whole circle.
ASTERISM_FUNCTION(float, sine_of_random_angle, (uint32_t word), {
  const float angle = ((float)(word >> 9) + 0.5f - 0x1p22f) * (3.14159265f * 0x1p-23f);
  const float square = angle * angle;
  float series = 1;
  for (int odd = 13; odd > 1; odd -= 2) series = fmaf(series, square / (float)(odd * (1 - odd)), 1);
  return angle * series;
});

} // namespace detail

// With mean 0 and variance 1, by Box and Muller's method. It stays within 6.7 of the mean.
ASTERISM_FUNCTION(float, normal, (Random * r), {
  const float radius = sqrtf(2 * detail::minus_log_of_fraction(bits(r) | 1));
  return radius * detail::sine_of_random_angle(bits(r));
});

// The function receives a Random of its own. Give each call that should draw anew another `step`.
[[maybe_unused]] [[nodiscard]] static auto random(std::uint64_t seed, std::uint64_t step = 0) {
  return lazy(detail::random_stream, detail::FlatIndex{}, seed, step);
}

} // namespace asterism
