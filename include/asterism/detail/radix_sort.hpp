// A stable sort of numbers, each perhaps with a value. It moves them as unsigned words, so it needs no doubles.
#pragma once

#include <asterism/detail/steps.hpp>

#ifdef __CUDACC__
#include <asterism/call.hpp>
#include <asterism/codelets/cuda/sort.cuh>
#endif

#include <limits>

namespace asterism::detail {

// How the bits of a key become its ordinal, an unsigned number in the keys' order. For integers, `infinity` is 0.
ASTERISM_STRUCT(KeyCode, { uint64_t sign, infinity, least; });

// Both zeros have one ordinal, and all NaNs have the one after infinity's.
ASTERISM_FUNCTION(uint64_t, ordinal_of, (uint64_t word, KeyCode code), {
  if (code.infinity == 0) return (word ^ code.sign) - code.least;
  const uint64_t size = min(word & ~code.sign, code.infinity + 1);
  const uint64_t negation = 0 - (uint64_t)(((word & code.sign) != 0) & (size <= code.infinity));
  return code.sign + ((size ^ negation) - negation) - code.least;
});

ASTERISM_STRUCT(OrdinalBounds, { uint64_t least, greatest; });

ASTERISM_FUNCTION(OrdinalBounds, bounds_of_ordinal, (uint64_t word, KeyCode code), {
  const OrdinalBounds bounds = {ordinal_of(word, code), ordinal_of(word, code)};
  return bounds;
});

ASTERISM_FUNCTION(OrdinalBounds, joined_ordinals, (OrdinalBounds a, OrdinalBounds b), {
  const OrdinalBounds bounds = {min(a.least, b.least), max(a.greatest, b.greatest)};
  return bounds;
});

// One pass, in which each thread takes a chunk of the keys.
ASTERISM_STRUCT(SortPass, { size_t chunk, chunks, shift; });

ASTERISM_DETAIL_GENERIC((class Word), size_t, count_digits,
                        (size_t own, SortPass pass, KeyCode code, Vec<Word> keys, Shared<size_t> counts), {
                          uint32_t count[256];
                          for (size_t digit = 0; digit < 256; ++digit) count[digit] = 0;
                          const size_t end = min((own + 1) * pass.chunk, keys.size);
                          for (size_t at = own * pass.chunk; at < end; ++at)
                            ++count[ordinal_of(keys(at), code) >> pass.shift & 255];
                          for (size_t digit = 0; digit < 256; ++digit)
                            counts.data[digit * pass.chunks + own] = count[digit];
                          return 0;
                        });

ASTERISM_DETAIL_GENERIC((class Word, class Carry), size_t, move_by_digit,
                        (size_t own, SortPass pass, KeyCode code, Vec<size_t> starts, Vec<Word> keys,
                         Shared<Word> moved, Carry carry),
                        {
                          size_t next[256];
                          for (size_t digit = 0; digit < 256; ++digit) next[digit] = starts(digit * pass.chunks + own);
                          const size_t end = min((own + 1) * pass.chunk, keys.size);
                          for (size_t at = own * pass.chunk; at < end; ++at) {
                            const Word key = keys(at);
                            const size_t to = next[ordinal_of(key, code) >> pass.shift & 255]++;
                            moved.data[to] = key;
                            carry(to, at);
                          }
                          return 0;
                        });

ASTERISM_DETAIL_GENERIC((class V), void, carry_value, (size_t to, size_t at, Vec<V> values, Shared<V> moved),
                        { moved.data[to] = values(at); });

ASTERISM_FUNCTION(void, carry_nothing, (size_t to, size_t at), { (void)(to + at); });

template <class T>
using UnsignedLike = std::tuple_element_t<std::countr_zero(sizeof(T)),
                                          std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class T>
concept RadixKey = std::is_arithmetic_v<T> && sizeof(T) <= 8;

template <RadixKey K>
KeyCode key_code_of() {
  KeyCode code{std::is_signed_v<K> ? std::uint64_t{1} << (8 * sizeof(K) - 1) : 0, 0, 0};
  if constexpr (std::is_floating_point_v<K>)
    code.infinity = std::bit_cast<UnsignedLike<K>>(std::numeric_limits<K>::infinity());
  return code;
}

// A vector and a spare one, which take turns at holding its elements.
template <class T>
class DoubleBuffer {
public:
  DoubleBuffer(const Writable<T>& own, Vector<T> spare) : own_(own), spare_(std::move(spare)) {}

  [[nodiscard]] Writable<T> current() { return is_in_spare_ ? flat(spare_) : own_; }
  [[nodiscard]] Writable<T> other() { return is_in_spare_ ? own_ : flat(spare_); }
  void flip() { is_in_spare_ = !is_in_spare_; }

  template <std::same_as<Steps> TeamModel>
  void finish(const TeamModel& steps) const {
    if (is_in_spare_) steps.map(Identity{}, own_, spare_);
  }

private:
  Writable<T> own_;
  Vector<T> spare_;
  bool is_in_spare_ = false;
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Returns false if it cannot. There is at most one vector of values, here and below.
template <class K, class... V>
bool sort_with_cub([[maybe_unused]] const Steps& steps, [[maybe_unused]] const Writable<K>& keys,
                   [[maybe_unused]] std::size_t low_bit, [[maybe_unused]] std::size_t high_bit,
                   [[maybe_unused]] const Writable<V>&... values) {
#ifdef __CUDACC__
  // A slice takes its whole container to the device, unless it is a rank's stretch.
  const auto room_for = [](const Selection& part) {
    return (is_borrowed_from_ranks(part.storage()) ? part.shape() : part.container()).size();
  };
  const std::size_t bytes =
      ((room_for(selection_of(keys)) * sizeof(K)) + ... + (room_for(selection_of(values)) * sizeof(V)));
  if (steps.kind() != Device::Cuda || keys.size() > INT32_MAX || !has_room(steps.options().team.value(), 2 * bytes))
    return false;
  CallOptions options;
  options.name = steps.options().name.empty() ? steps.skeleton() : steps.options().name;
  options.device = Device::Cuda;
  options.team = steps.options().team;
  const std::size_t size = keys.size();
  CallSkeleton<Unset, cuda::SortWithCub>(options, {}, {}, {})(static_cast<int>(low_bit), static_cast<int>(high_bit),
                                                              updates(keys), updates(values)...,
                                                              writes(Vector<K>(size)), writes(Vector<V>(size))...);
  return true;
#else
  return false;
#endif
}

template <class Word, class... V>
void sort_by_digits(const Steps& steps, const KeyCode& code, std::size_t low_bit, std::size_t high_bit,
                    DoubleBuffer<Word> keys, DoubleBuffer<V>... values) {
  const std::size_t count = keys.current().size();
  const std::size_t chunk =
      std::max<std::size_t>(steps.on_cpu() ? 8192 : 512, divide_up(count, steps.on_cpu() ? 255 : 32767));
  const std::size_t chunks = divide_up(count, chunk);
  auto starts = steps.zeros<std::size_t>(256 * chunks);
  const auto carry = []([[maybe_unused]] auto... from_and_to) {
    if constexpr (sizeof...(V) == 0) return closure<void(std::size_t, std::size_t)>(carry_nothing);
    else return closure<void(std::size_t, std::size_t)>(carry_value, from_and_to...);
  };
  for (SortPass pass{chunk, chunks, low_bit}; pass.shift < high_bit; pass.shift += 8) {
    steps.for_each(count_digits, indices(chunks), pass, code, whole(keys.current()), shared(starts));
    steps.accumulate(starts);
    steps.for_each(move_by_digit, indices(chunks), pass, code, whole(starts), whole(keys.current()),
                   shared(keys.other()), carry(whole(values.current())..., shared(values.other())...));
    keys.flip();
    (values.flip(), ...);
  }
  keys.finish(steps);
  (values.finish(steps), ...);
}

template <class T>
DoubleBuffer<T> with_a_spare(const Steps& steps, const Writable<T>& vector) {
  return {vector, steps.buffer<T>(vector.size())};
}

// By the bits [low_bit, high_bit) of unsigned keys, which have no higher ones.
template <class Word, class... V>
void sort_by_bits(const Steps& steps, const Writable<Word>& keys, std::size_t low_bit, std::size_t high_bit,
                  const Writable<V>&... values) {
  if (keys.size() < 2 || low_bit >= high_bit || sort_with_cub(steps, keys, low_bit, high_bit, values...)) return;
  sort_by_digits(steps, KeyCode{}, low_bit, high_bit, with_a_spare(steps, keys), with_a_spare(steps, values)...);
}

// It waits for the keys' bounds, which spare it the digits that all have alike.
template <RadixKey K, class... V>
void sort_numbers(const Steps& steps, const Writable<K>& keys, const Writable<V>&... values) {
  if (keys.size() < 2) return;
  const auto words = viewed_as<UnsignedLike<K>>(keys);
  KeyCode code = key_code_of<K>();
  const OrdinalBounds bounds = steps.fold(bounds_of_ordinal, joined_ordinals, words, code);
  if (bounds.least == bounds.greatest) return;
  const bool has_a_nan = std::is_floating_point_v<K> && bounds.greatest > code.sign + code.infinity;
  const auto unlike_bits = static_cast<std::size_t>(std::bit_width(bounds.least ^ bounds.greatest));
  if (!has_a_nan && sort_with_cub(steps, keys, 0, std::is_integral_v<K> ? unlike_bits : 8 * sizeof(K), values...))
    return;
  code.least = bounds.least;
  sort_by_digits(steps, code, 0, static_cast<std::size_t>(std::bit_width(bounds.greatest - bounds.least)),
                 with_a_spare(steps, words), with_a_spare(steps, values)...);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
