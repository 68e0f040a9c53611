// A description as a row of words, by which a cache finds what was worked out from it before.
#pragma once

#include <asterism/detail/recycling.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace asterism::detail {

class Key {
public:
  explicit Key(std::size_t most_words) : words_(most_words) {}

  template <class... Values>
  void add(const Values&... values) {
    if (size_ + sizeof...(values) > words_.size()) words_.resize(2 * size_ + sizeof...(values));
    std::uint64_t* next = words_.data() + size_;
    ((*next++ = word_of(values)), ...);
    size_ += sizeof...(values);
  }

  void add_bytes(std::span<const std::byte> bytes) {
    add(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
      add(word);
    }
  }

  bool operator==(const Key& other) const { return std::ranges::equal(words(), other.words()); }

  struct Hash {
    // The library's hash of bytes would take a tenth of a call's time.
    std::size_t operator()(const Key& key) const {
      std::uint64_t hash = 0;
      for (const std::uint64_t word : key.words()) hash = std::rotl(hash, 7) + word;
      return hash;
    }
  };

private:
  template <class T>
  static std::uint64_t word_of(const T& value) {
    if constexpr (std::is_pointer_v<T> || std::is_floating_point_v<T>) return std::bit_cast<std::uint64_t>(value);
    else return static_cast<std::uint64_t>(value);
  }

  [[nodiscard]] std::span<const std::uint64_t> words() const { return {words_.data(), size_}; }

  RecycledVector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

} // namespace asterism::detail
