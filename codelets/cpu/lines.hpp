// The operator must be associative. It sees real operands only, in order unless it is commutative.
#pragma once

#include <asterism/codelets/common/lines.hpp>
#include <asterism/codelets/common/sinks.hpp>
#include <asterism/codelets/cpu/lanes.hpp>
#include <asterism/codelets/cpu/reduce.hpp>

namespace asterism::detail::cpu {

template <Walk Way, bool Pairs, class T>
inline constexpr std::size_t lines_at_once = std::max<std::size_t>(
    std::min(interleaved_line_bytes / sizeof(T), Way == Walk::Cols && !Pairs ? SIZE_MAX : separate_lines), 1);

// The side of a pair that stays the same along each line.
template <class Value, std::size_t Count>
struct HeldReader {
  template <class Side>
  HeldReader(const Side& side, const Grid& grid, std::size_t first, std::size_t count) {
    for (std::size_t lane = 0; lane < count; ++lane) values.set(lane, side.at(grid, first + lane));
  }

  Lanes<Value, Count> values;
};

template <int Axis, std::size_t Count, class Reader>
const Reader& hold(const Reader& reader, const Grid& /*grid*/, std::size_t /*first*/, std::size_t /*count*/) {
  return reader; // NOLINT(bugprone-return-const-ref-from-parameter): it lives in the source
}

template <int Axis, std::size_t Count, class Reader, class Value = typename SideReader<Axis, Reader>::Value>
  requires(std::is_trivially_copyable_v<Value> && sizeof(Value) <= cache_line)
HeldReader<Value, Count> hold(const SideReader<Axis, Reader>& side, const Grid& grid, std::size_t first,
                              std::size_t count) {
  return {side, grid, first, count};
}

template <class Reader, int Rank>
decltype(auto) read_lane(const Reader& reader, const Grid& grid, const Position<Rank>& position, std::size_t /*lane*/) {
  return reader(grid, position);
}

template <class Value, std::size_t Count, int Rank>
decltype(auto) read_lane(const HeldReader<Value, Count>& reader, const Grid& /*grid*/,
                         const Position<Rank>& /*position*/, std::size_t lane) {
  return reader.values[lane];
}

// The loop over the lines is innermost, so it vectorises without reordering any line's operands.
template <std::size_t Count, class Lines, class Source, class Operator, class Finish, class... Readers>
void fold_lanes(const Source& source, const Operator& op, Lines first, std::size_t count, const Finish& finish,
                const Readers&... readers) {
  using T = typename Source::value_type;
  const auto operand = [&]([[maybe_unused]] std::size_t lane, std::size_t step) {
    [[maybe_unused]] const auto position = first.later_by(lane).at(source.grid, step);
    return result_of<T>(source.function, read_lane(readers, source.grid, position, lane)...);
  };
  Lanes<T, Count> totals;
  Lanes<T, Count> sections;
  Lanes<T, Count> blocks;
  const std::size_t operands = first.operands(source.grid);
  // A sum of millions of blocks in a row would lose digits. A reproducible fold has its own tree.
  const std::size_t section_length = source.grid.is_reproducible != 0 ? operands : line_block * line_block;
  for (std::size_t begin = 0, section = 0; begin < operands; begin += line_block) {
    for (std::size_t lane = 0; lane < count; ++lane) blocks.set(lane, operand(lane, begin));
    for (std::size_t step = begin + 1; step < std::min(operands, begin + line_block); ++step) {
      ASTERISM_INDEPENDENT_ITERATIONS
      for (std::size_t lane = 0; lane < count; ++lane) blocks.set(lane, op(blocks[lane], operand(lane, step)));
    }
    for (std::size_t lane = 0; lane < count; ++lane)
      sections.set(lane, begin == section ? T(blocks[lane]) : op(sections[lane], blocks[lane]));
    if (begin + line_block < std::min(operands, section + section_length)) continue;
    for (std::size_t lane = 0; lane < count; ++lane)
      totals.set(lane, section == 0 ? T(sections[lane]) : op(totals[lane], sections[lane]));
    section += section_length;
  }
  for (std::size_t lane = 0; lane < count; ++lane) finish(lane, totals[lane]);
}

template <Walk Way, bool Pairs, class T, int Rank, class Function, class... Slots, class Operator, class Finish>
void fold_side_by_side(const Source<T, Rank, Function, Slots...>& source, const Operator& op, Line<Way, Rank> first,
                       std::size_t count, const Finish& finish) {
  constexpr std::size_t lanes = lines_at_once<Way, Pairs, T>;
  constexpr int held_axis = !Pairs ? all_axes : Way == Walk::Rows ? 0 : 1;
  fold_lanes<lanes>(source, op, first, count, finish,
                    hold<held_axis, lanes>(static_cast<const Slots&>(source).reader, source.grid,
                                           Way == Walk::Rows ? first.group : first.lane, count)...);
}

// Stores the lines [first, last), each on top of `start` unless that is null.
template <Walk Way, bool Pairs, class Sink, class Source, class Operator, class T = typename Source::value_type>
void fold_lines(const Sink& out, const Source& source, const Operator& op, bool commutative, const T* start,
                std::size_t first, std::size_t last) {
  using Its = Line<Way, Source::rank>;
  const Grid& grid = source.grid;
  const auto finish = [&](std::size_t line, const T& total) { store(out, line, start ? op(*start, total) : total); };
  if constexpr (Way != Walk::Cols && !Pairs) {
    if (grid.line_length >= least_lone_line && grid.is_reproducible == 0) {
      for (std::size_t line = first; line < last; ++line) {
        const std::size_t begin = line * grid.line_length;
        finish(line, reduce(source, op, commutative, begin, begin + Its::numbered(grid, line).operands(grid)));
      }
      return;
    }
  }
  vectorised(grid, [&] {
    const Source local = source;
    for (std::size_t line = first, count = 0; line < last; line += count) {
      const Its leader = Its::numbered(grid, line);
      count = std::min(
          {last - line, lines_at_once<Way, Pairs, T>, Way == Walk::Cols ? grid.interleaved_lines - leader.lane : last});
      if (leader.later_by(count - 1).operands(grid) != leader.operands(grid)) --count;
      fold_side_by_side<Way, Pairs>(local, op, leader, count,
                                    [&](std::size_t lane, const T& total) { finish(line + lane, total); });
    }
  });
}

} // namespace asterism::detail::cpu
