// A fold of segments gives one result for each row of a sparse matrix. kernels/segments.cl has it for devices.
#pragma once

#include <asterism/codelets/common/lines.hpp>
#include <asterism/codelets/common/sinks.hpp>

#include <cstdint>
#include <type_traits>

namespace asterism::detail {

// Joining the blocks of a very long row in one sequence would round badly.
inline constexpr std::size_t line_section = line_block * line_block;

// A GPU's block takes one chunk: whole rows with at most this many entries together, or one part of a longer row.
inline constexpr std::size_t chunk_entries = 2048;
inline constexpr std::size_t largest_chunked_accumulator = 16;

// It ends where the next starts.
struct RowChunk {
  std::size_t row, entry;
};

struct ChunkRange {
  std::size_t first, last;
  bool has_parts;
  bool is_skewed; // it has long rows among short ones, as a graph has, whose columns are then scattered too
};

// A fold that may still be empty.
template <class T>
struct Partial {
  union Room {
    ASTERISM_HOST_DEVICE Room() : bytes{} {}
    unsigned char bytes[sizeof(T)];
    T value;
  } room;
  bool present = false;

  ASTERISM_ANY_CALLEE
  template <class Operator>
  ASTERISM_HOST_DEVICE void append(const T& next, const Operator& op) {
    room.value = present ? op(room.value, next) : next;
    present = true;
  }
};

struct Always {
  static constexpr const char* asterism_formula = "true";
  ASTERISM_HOST_DEVICE bool operator()() const { return true; }
};

template <class Sink, class Wanted, class Counts, class Source, class Operator>
struct Segments {
  using T = typename Source::value_type;
  static constexpr bool all_count = std::is_same_v<decltype(Counts::function), Always>;
  // Most of such a row is never read.
  static constexpr bool ends_at_first = requires { requires decltype(Operator::op)::keeps_first; };

  Sink out;
  std::uint32_t* flags; // null, or takes 2 for a row that has a result and 0 for one that has none
  const std::size_t* offsets;
  Wanted wanted; // a row that is not is taken for empty
  Counts counts; // whether an entry is an operand
  Source source;
  Operator op;
  Partial<T> start;

  ASTERISM_ANY_CALLEE
  ASTERISM_HOST_DEVICE void finish(std::size_t row, const Partial<T>& total) const {
    Partial<T> result = start;
    if (total.present) result.append(total.room.value, op);
    if (flags != nullptr) flags[row] = result.present ? 2 : 0;
    store(out, row, result.room.value);
  }

  // By one thread, in blocks of line_block entries, and sections of line_block blocks.
  ASTERISM_ANY_CALLEE
  ASTERISM_HOST_DEVICE void fold_row(std::size_t row) const {
    Partial<T> total;
    Partial<T> section;
    const std::size_t first = offsets[row];
    const std::size_t last = offsets[row + 1];
    for (std::size_t entry = wanted(row) ? first : last; entry < last;) {
      if ((entry - first) % line_section == 0 && section.present) {
        total.append(section.room.value, op);
        section.present = false;
      }
      const std::size_t end = last - entry > line_block ? entry + line_block : last;
      while (entry < end && !counts(entry)) ++entry;
      if (entry == end) continue;
      T block = source(entry);
      if constexpr (ends_at_first) entry = last;
      else
        for (++entry; entry < end; ++entry)
          if (counts(entry)) block = op(block, source(entry));
      section.append(block, op);
    }
    if (section.present) total.append(section.room.value, op);
    finish(row, total);
  }
};

} // namespace asterism::detail
