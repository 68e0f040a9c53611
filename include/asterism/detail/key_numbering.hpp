// Gives each distinct key a number, from 0 up: its distance from the least key, or its turn in a concurrent hash table.
#pragma once

#include <asterism/detail/steps.hpp>
#include <asterism/strings.hpp>

namespace asterism::detail {

// Places in a tally, each in a cache line of its own.
ASTERISM_CONSTANT(size_t, trouble_place, 0);
ASTERISM_CONSTANT(size_t, key_count_place, 16);
ASTERISM_CONSTANT(size_t, pool_count_place, 32);
inline constexpr std::size_t tally_size = pool_count_place + 1;

ASTERISM_CONSTANT(size_t, no_number, ~0UL);

// `capacity` keys from `least` on, or with `cells` a hash table for that many.
ASTERISM_STRUCT(KeyRange, { uint64_t least, capacity, cells, pool_words; });

// A key has found no room, which makes the rest of the call pointless.
ASTERISM_FUNCTION(size_t, report_trouble, (Shared<size_t> tally), {
  store_release(tally.data + trouble_place, 1UL);
  return no_number;
});

// A key is seen as words of 8 bytes, the last filled up with zeros.
ASTERISM_DETAIL_GENERIC((class K), uint64_t, word_of_value, (K key, size_t index), {
  uint64_t word = 0;
  for (size_t byte = 0; byte < 8 && 8 * index + byte < sizeof(K); ++byte)
    word |= (uint64_t)((const uint8_t*)&key)[8 * index + byte] << 8 * byte;
  return word;
});
ASTERISM_DETAIL_GENERIC((class K), size_t, size_of_value, (K key), { return sizeof(key); });

// Reads that overlap spare it a loop whose length the processor cannot guess.
ASTERISM_FUNCTION(uint64_t, four_bytes, (Vec<char> key, size_t at), {
  return (uint32_t)(uint8_t)key(at) | (uint32_t)(uint8_t)key(at + 1) << 8 | (uint32_t)(uint8_t)key(at + 2) << 16 |
         (uint32_t)(uint8_t)key(at + 3) << 24;
});
ASTERISM_FUNCTION(uint64_t, word_of_string, (Vec<char> key, size_t index), {
  const size_t at = 8 * index;
  const size_t size = min(key.size - at, 8UL);
  if (size >= 4) return four_bytes(key, at) | four_bytes(key, at + size - 4) << 8 * (size - 4);
  if (size == 0) return 0;
  return (uint64_t)(uint8_t)key(at) | (uint64_t)(uint8_t)key(at + size / 2) << 8 * (size / 2) |
         (uint64_t)(uint8_t)key(at + size - 1) << 8 * (size - 1);
});
ASTERISM_FUNCTION(size_t, size_of_string, (Vec<char> key), { return key.size; });

ASTERISM_FUNCTION(uint64_t, stirred, (uint64_t word), {
  word = (word ^ word >> 32) * 0x9E3779B97F4A7C15UL;
  return word ^ word >> 29;
});

// A cell has two words. The first is 0 while it is free and 1 while it is being filled, and then has the key's number
// above a tag: some bits of its hash, and its size up to 9. The second has a key of up to 8 bytes, or else the place in
// the pool of its size and its words.
ASTERISM_CONSTANT(uint64_t, tag_bits, 24);
ASTERISM_FUNCTION(uint64_t, tag_of, (uint64_t hash, size_t size),
                  { return hash >> 46 << 6 | min(size, 9UL) << 2 | 2; });
ASTERISM_FUNCTION(size_t, size_in_tag, (uint64_t head), { return head >> 2 & 15; });

// A cell that it cannot fill is freed, so that searches still end.
ASTERISM_DETAIL_GENERIC((class K, class Word), size_t, fill_cell,
                        (K key, size_t size, Word word, uint64_t tag, size_t cell, KeyRange range,
                         Shared<uint64_t> cells, Shared<uint64_t> pool, Shared<size_t> tally),
                        {
                          const size_t number = fetch_add(tally.data + key_count_place, 1UL);
                          const size_t words = size > 8 ? 1 + (size + 7) / 8 : 0;
                          const size_t place = size > 8 ? fetch_add(tally.data + pool_count_place, words) : 0;
                          if (number >= range.capacity || place + words > range.pool_words) {
                            store_release(cells.data + 2 * cell, 0UL);
                            return report_trouble(tally);
                          }
                          for (size_t index = 0; index < words; ++index)
                            pool.data[place + index] = index == 0 ? size : word(key, index - 1);
                          cells.data[2 * cell + 1] = size > 8 ? place : word(key, 0);
                          store_release(cells.data + 2 * cell, number << tag_bits | tag);
                          return number;
                        });

ASTERISM_DETAIL_GENERIC((class K, class Word), bool, is_in_pool,
                        (K key, size_t size, Word word, size_t place, Shared<uint64_t> pool), {
                          bool is_same = load_acquire(pool.data + place) == size;
                          for (size_t index = 0; is_same && 8 * index < size; ++index)
                            is_same = load_acquire(pool.data + place + 1 + index) == word(key, index);
                          return is_same;
                        });

ASTERISM_DETAIL_GENERIC((class K, class Size, class Word), size_t, number_by_hash,
                        (K key, Size size_of, Word word, KeyRange range, Shared<uint64_t> cells, Shared<uint64_t> pool,
                         Shared<size_t> tally),
                        {
                          const size_t size = size_of(key);
                          const uint64_t first_word = word(key, 0);
                          uint64_t hash = stirred(first_word + size);
                          for (size_t index = 1; 8 * index < size; ++index) hash = stirred(hash ^ word(key, index));
                          hash = stirred(hash);
                          const uint64_t tag = tag_of(hash, size);
                          size_t cell = hash & (range.cells - 1);
                          // A cell is filled once, so a match is true however old the view. Only 0 looks unfilled.
                          for (size_t at = cell; size <= 8 && first_word != 0; at = (at + 1) & (range.cells - 1)) {
                            const uint64_t head = peek(cells.data + 2 * at);
                            if (head <= 1) break;
                            if ((head & ((1UL << tag_bits) - 1)) == tag && peek(cells.data + 2 * at + 1) == first_word)
                              return head >> tag_bits;
                          }
                          size_t number = no_number;
                          // No thread leaves the loop with a cell half filled, since the others of its warp may be
                          // waiting for that.
                          for (bool is_done = false; !is_done;) {
                            const uint64_t head = load_acquire(cells.data + 2 * cell);
                            if ((head & ((1UL << tag_bits) - 1)) == tag) {
                              const uint64_t rest = load_acquire(cells.data + 2 * cell + 1);
                              is_done = size > 8 ? is_in_pool(key, size, word, rest, pool) : rest == first_word;
                              number = head >> tag_bits;
                            } else if (head == 0 && compare_and_swap(cells.data + 2 * cell, 0UL, 1UL) == 0) {
                              number = fill_cell(key, size, word, tag, cell, range, cells, pool, tally);
                              is_done = true;
                            }
                            if (head > 1) cell = (cell + 1) & (range.cells - 1);
                          }
                          return number;
                        });

ASTERISM_DETAIL_GENERIC((class K), size_t, number_by_distance, (K key, KeyRange range, Shared<size_t> tally), {
  const uint64_t distance = (uint64_t)key - range.least;
  return distance < range.capacity ? distance : report_trouble(tally);
});

ASTERISM_DETAIL_GENERIC((class K, class ByDistance, class ByHash), size_t, number_either_way,
                        (K key, bool is_hashed, ByDistance by_distance, ByHash by_hash),
                        { return is_hashed ? by_hash(key) : by_distance(key); });

// Flipping the sign bit makes integers of up to 8 bytes sort as unsigned ones.
ASTERISM_FUNCTION(size_t, list_short_keys, (size_t cell, Vec<uint64_t> cells, uint64_t sign, Shared<uint64_t> keys), {
  if (cells(2 * cell) != 0) keys.data[cells(2 * cell) >> tag_bits] = cells(2 * cell + 1) ^ sign;
  return 0;
});

template <class K>
inline constexpr bool is_string_key = std::is_same_v<K, Vec<char>>;

// A key that owns its bytes.
template <class K>
using HostKeyFor = std::conditional_t<is_string_key<K>, std::string, K>;

template <class K>
HostKeyFor<K> host_key(std::string_view bytes) {
  if constexpr (is_string_key<K>) return std::string(bytes);
  else return from_bytes<K>(bytes.data());
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class K>
class KeyNumbers {
public:
  KeyNumbers() = default;
  KeyNumbers(const Steps& steps, const KeyRange& range)
      : range_(range), cells_(steps.zeros<std::uint64_t>(2 * range.cells)),
        pool_(steps.zeros<std::uint64_t>(range.pool_words)), tally_(steps.zeros<std::size_t>(tally_size)) {}

  static KeyRange hashed(std::size_t capacity, std::size_t pool_words) {
    return {0, capacity, std::bit_ceil(2 * capacity), is_string_key<K> || sizeof(K) > 8 ? pool_words : 0};
  }

  [[nodiscard]] const KeyRange& range() const { return range_; }
  [[nodiscard]] bool is_hashed() const { return range_.cells > 0; }
  [[nodiscard]] auto tally() { return shared(tally_); }

  // Closures that give a key's number, or no_number after trouble.
  [[nodiscard]] auto by_distance() { return closure<std::size_t(K)>(number_by_distance, range_, tally()); }

  [[nodiscard]] auto by_any_means() {
    const auto by_hash = [&](const auto& size_of, const auto& word) {
      return closure<std::size_t(K)>(number_by_hash, closure<std::size_t(K)>(size_of),
                                     closure<std::uint64_t(K, std::size_t)>(word), range_, shared(cells_),
                                     shared(pool_), tally());
    };
    if constexpr (is_string_key<K>) return by_hash(size_of_string, word_of_string);
    else if constexpr (!std::is_integral_v<K>) return by_hash(size_of_value, word_of_value);
    else
      return closure<std::size_t(K)>(number_either_way, is_hashed(), by_distance(),
                                     by_hash(size_of_value, word_of_value));
  }

  // These wait. The first gives the range to try next, if this one was too small.
  [[nodiscard]] std::optional<KeyRange> wider_range(std::size_t most_keys = no_number) const {
    constexpr std::size_t growth = 16;
    const auto tally = tally_.read();
    if (tally[trouble_place] == 0) return {};
    if (!is_hashed()) return hashed(range_.capacity, 0);
    // A key that found no room in the pool may have used up several numbers.
    const std::size_t pool_words = tally[pool_count_place];
    if (pool_words > range_.pool_words) return hashed(range_.capacity, growth / 2 * pool_words);
    const std::size_t capacity = std::max(std::min(growth * range_.capacity, most_keys), range_.capacity + 1);
    return hashed(capacity, std::max(range_.pool_words, 2 * pool_words * (capacity / range_.capacity)));
  }

  [[nodiscard]] std::size_t count() const { return is_hashed() ? tally_.read()[key_count_place] : range_.capacity; }

  // By number, with that bit flipped.
  [[nodiscard]] Vector<std::uint64_t> short_keys(const Steps& steps, std::uint64_t sign) const {
    auto keys = steps.zeros<std::uint64_t>(count());
    steps.for_each(list_short_keys, indices(range_.cells), whole(cells_), sign, shared(keys));
    return keys;
  }

  // Calls use(number, bytes) for each key of a hash table, on the host.
  template <class Use>
  void for_each_key(const Use& use) const {
    const auto cells = cells_.read();
    const auto pool = pool_.read();
    const auto bytes = [](const std::uint64_t& first, std::size_t size) {
      return std::string_view(reinterpret_cast<const char*>(&first), size);
    };
    for (std::size_t at = 0; at < cells.size(); at += 2) {
      if (cells[at] == 0) continue;
      const std::uint64_t& rest = cells[at + 1];
      const std::size_t size = size_in_tag(cells[at]);
      use(cells[at] >> tag_bits, size > 8 ? bytes(pool[rest + 1], pool[rest]) : bytes(rest, size));
    }
  }

private:
  KeyRange range_{};
  Vector<std::uint64_t> cells_, pool_;
  Vector<std::size_t> tally_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
