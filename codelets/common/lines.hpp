// A fold of lines gives one result for each of several sequences of positions. grid.cl has the OpenCL twin.
//
// In row-major order the grid is a row of groups, each of `interleaved_lines` lines that take turns for `line_length`
// steps. The last group may have fewer steps.
#pragma once

#include <asterism/codelets/common/grid.hpp>

namespace asterism::detail {

// What is known of the lines, which spares a division at each step.
enum class Walk {
  Runs, // consecutive positions of any grid
  Rows, // of a matrix
  Cols, // down bands of a matrix, or along the middle axis of three
};

// A kernel that folds lines side by side takes this many operands in order, and joins such blocks in order. The bits of
// a reproducible result depend on it.
inline constexpr std::size_t line_block = 256;

template <Walk Way, int Rank>
struct Line {
  std::size_t group, lane;

  ASTERISM_HOST_DEVICE static Line numbered(const Grid& grid, std::size_t number) {
    if constexpr (Way == Walk::Cols) return {number / grid.interleaved_lines, number % grid.interleaved_lines};
    else return {number, 0};
  }

  // It must not leave the group, if that has several lines.
  [[nodiscard]] ASTERISM_HOST_DEVICE Line later_by(std::size_t lines) const {
    return Way == Walk::Cols ? Line{group, lane + lines} : Line{group + lines, 0};
  }

  [[nodiscard]] ASTERISM_HOST_DEVICE std::size_t operands(const Grid& grid) const {
    if constexpr (Way == Walk::Rows) return grid.line_length;
    const std::size_t left = grid.plane(Rank) * grid.extent[0] / grid.interleaved_lines - group * grid.line_length;
    return left < grid.line_length ? left : grid.line_length;
  }

  [[nodiscard]] ASTERISM_HOST_DEVICE Position<Rank> at(const Grid& grid, std::size_t step) const {
    const std::size_t row = group * grid.line_length + step;
    if constexpr (Way == Walk::Runs) return grid.locate<Rank>(row);
    else if constexpr (Way == Walk::Rows) return {row, {group, step}, Reach::Anywhere};
    else if constexpr (Rank == 2) return {row * grid.interleaved_lines + lane, {row, lane}, Reach::Anywhere};
    else return {row * grid.interleaved_lines + lane, {group, step, lane}, Reach::Anywhere};
  }
};

} // namespace asterism::detail
