// One value for each lane of a loop. A small struct is kept word by word, so that the loop vectorises without shuffles.
#pragma once

#include <asterism/codelets/cpu/tuning.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace asterism::detail::cpu {

template <class T, std::size_t Count>
class Lanes {
public:
  [[nodiscard]] const T& operator[](std::size_t lane) const { return reinterpret_cast<const T*>(bytes_)[lane]; }
  void set(std::size_t lane, const T& value) { reinterpret_cast<T*>(bytes_)[lane] = value; }

private:
  alignas(cache_line) alignas(T) std::byte bytes_[Count * sizeof(T)];
};

template <class T, std::size_t Count>
  requires(std::is_class_v<T> && std::is_trivial_v<T> && std::is_default_constructible_v<T> && alignof(T) >= 4 &&
           sizeof(T) <= cache_line)
class Lanes<T, Count> {
public:
  [[nodiscard]] T operator[](std::size_t lane) const {
    T value;
    for_each_word([&](std::size_t word) {
      std::memcpy(reinterpret_cast<std::byte*>(&value) + word * sizeof(Word), &words_[word][lane], sizeof(Word));
    });
    return value;
  }

  void set(std::size_t lane, const T& value) {
    for_each_word([&](std::size_t word) {
      Word bits;
      std::memcpy(&bits, reinterpret_cast<const std::byte*>(&value) + word * sizeof(Word), sizeof(Word));
      words_[word][lane] = bits;
    });
  }

private:
  using Word = std::conditional_t<alignof(T) == 8, std::uint64_t, std::uint32_t>;
  static constexpr std::size_t words = sizeof(T) / sizeof(Word);

  // Unrolled from the start, so that the compiler takes the struct apart early.
  template <class Use>
  static void for_each_word(const Use& use) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) { (use(Index), ...); }(std::make_index_sequence<words>{});
  }

  alignas(cache_line) Word words_[words][Count];
};

} // namespace asterism::detail::cpu
