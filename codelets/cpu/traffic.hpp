// How a loop meets main memory. One core cannot keep the bus busy unless it asks early, and a plain store first reads
// the line that it is about to replace.
#pragma once

#include <asterism/codelets/common/source.hpp>
#include <asterism/codelets/cpu/tuning.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace asterism::detail::cpu {

inline void prefetch_lines(const void* from, std::size_t offset, std::size_t bytes) {
  // A number rather than a pointer, since it may lie past the array.
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(from) + offset + prefetch_distance;
  for (std::size_t line = 0; line < bytes; line += cache_line)
    __builtin_prefetch(reinterpret_cast<const void*>(start + line), 0, 2); // NOLINT(performance-no-int-to-ptr)
}

template <class Reader>
void prefetch_for(const Reader& /*reader*/, const Grid& /*grid*/, std::size_t /*flat*/, std::size_t /*count*/) {}

template <class T>
void prefetch_for(const ElementReader<T>& reader, const Grid& /*grid*/, std::size_t flat, std::size_t count) {
  prefetch_lines(reader.data, flat * sizeof(T), count * sizeof(T));
}

// Only the farthest plane is new to the cache.
template <class T, int Rank, int Along>
void prefetch_for(const RegionReader<T, Rank, Along>& reader, const Grid& grid, std::size_t flat, std::size_t count) {
  const std::size_t ahead = static_cast<std::size_t>(reader.layout.radius[0]) * grid.plane(Rank);
  prefetch_lines(reader.data, (flat + ahead) * sizeof(T), count * sizeof(T));
}

template <class Result, class Function, class... Slots>
void prefetch_for(const LazyReader<Result, Function, Slots...>& lazy, [[maybe_unused]] const Grid& grid,
                  [[maybe_unused]] std::size_t flat, [[maybe_unused]] std::size_t count) {
  (prefetch_for(static_cast<const Slots&>(lazy).reader, grid, flat, count), ...);
}

// Asks for as much input as `count` positions read, some way past `flat`.
template <class Result, int Rank, class Function, class... Slots>
void prefetch(const Source<Result, Rank, Function, Slots...>& source, [[maybe_unused]] std::size_t flat,
              [[maybe_unused]] std::size_t count) {
  (prefetch_for(static_cast<const Slots&>(source).reader, source.grid, flat, count), ...);
}

inline void store_past_cache(void* to, const void* from, std::size_t bytes) {
#ifdef __x86_64__
  for (std::size_t index = 0; index < bytes / sizeof(__m128i); ++index)
    _mm_stream_si128(static_cast<__m128i*>(to) + index, _mm_load_si128(static_cast<const __m128i*>(from) + index));
#else
  std::memcpy(to, from, bytes);
#endif
}

// Takes a loop's results in order, a strip at a time.
template <class Source>
class Writer {
public:
  using T = typename Source::value_type;
  static constexpr std::size_t strip = std::max<std::size_t>(std::bit_floor(strip_bytes / sizeof(T)), 64);

  struct Room {
    T* cells;
    std::size_t count;
  };

  Writer(T* out, const Source& source, Traffic traffic)
      : out_(out), source_(&source), traffic_(traffic),
        streams_(traffic == Traffic::Streamed && can_stream &&
                 reinterpret_cast<std::uintptr_t>(out) % wide_bytes == 0) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  ~Writer() {
    if (!streams_) return;
    flush();
#ifdef __x86_64__
    _mm_sfence();
#endif
  }

  // Where the results from `flat` on go, up to `most` of them. The caller fills all of it before it asks again.
  Room room_at(std::size_t flat, std::size_t most) {
    if (traffic_ == Traffic::Cached) return {out_ + flat, most};
    const std::size_t into_strip = flat % strip;
    const std::size_t count = std::min(most, strip - into_strip);
    if (into_strip == 0) prefetch(*source_, flat, strip);
    if (!streams_) return {out_ + flat, count};
    if (into_strip == 0 || flat != held_end_) {
      flush();
      held_begin_ = flat;
    }
    held_end_ = flat + count;
    return {held() + into_strip, count};
  }

private:
  static constexpr bool can_stream = sizeof(T) <= 16;

  T* held() { return reinterpret_cast<T*>(buffer_); }

  void flush() {
    if (held_end_ - held_begin_ == strip) return store_past_cache(out_ + held_begin_, buffer_, sizeof buffer_);
    // Of a part of a strip, the whole cache lines go past the cache.
    auto* const to = reinterpret_cast<std::byte*>(out_ + held_begin_ / strip * strip);
    const std::size_t first = held_begin_ % strip * sizeof(T);
    const std::size_t last = first + (held_end_ - held_begin_) * sizeof(T);
    const std::size_t first_whole = std::min(round_up(first, cache_line), last);
    const std::size_t last_whole = std::max(last / cache_line * cache_line, first_whole);
    std::memcpy(to + first, buffer_ + first, first_whole - first);
    store_past_cache(to + first_whole, buffer_ + first_whole, last_whole - first_whole);
    std::memcpy(to + last_whole, buffer_ + last_whole, last - last_whole);
  }

  T* out_;
  const Source* source_;
  Traffic traffic_;
  bool streams_;
  std::size_t held_begin_ = 0;
  std::size_t held_end_ = 0;
  alignas(cache_line) std::byte buffer_[can_stream ? strip * sizeof(T) : 1];
};

} // namespace asterism::detail::cpu
