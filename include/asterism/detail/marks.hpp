// How a device keeps the elements at which something holds. Positions go in squares of 32 rows of 32, and a thread
// takes a column of one, so that neighbouring threads read and write neighbouring elements.
#pragma once

#include <asterism/detail/steps.hpp>

namespace asterism::detail {

ASTERISM_DETAIL_GENERIC((class Holds), size_t, mark_column,
                        (size_t column, size_t count, Holds holds, Shared<uint32_t> columns), {
                          const size_t top = column / 32 * 1024 + column % 32;
                          uint32_t marks = 0;
                          if (top + 31UL * 32 < count)
                            for (size_t row = 0; row < 32; ++row) marks |= (holds(top + 32 * row) ? 1U : 0U) << row;
                          else
                            for (size_t row = 0; top + 32 * row < count; ++row)
                              marks |= (holds(top + 32 * row) ? 1U : 0U) << row;
                          columns.data[column] = marks;
                          return 0;
                        });

ASTERISM_FUNCTION(size_t, mark_row, (size_t row, Vec<uint32_t> columns, Shared<uint32_t> rows), {
  uint32_t marks = 0;
  for (size_t column = 0; column < 32; ++column) marks |= (columns(row / 32 * 32 + column) >> row % 32 & 1) << column;
  rows.data[row] = marks;
  return 0;
});

ASTERISM_FUNCTION(size_t, marks_in_square, (size_t square, Vec<uint32_t> rows), {
  int count = 0;
  for (size_t row = 0; row < 32; ++row) count += __builtin_popcount(rows(32 * square + row));
  return (size_t)count;
});

// Gives where the next row's go.
ASTERISM_DETAIL_GENERIC((class T), size_t, keep_if_marked,
                        (T element, uint32_t marks, uint32_t own, size_t next, Shared<T> kept), {
                          if ((marks & own) != 0)
                            kept.data[next + (size_t)__builtin_popcount(marks & (own - 1))] = element;
                          return next + (size_t)__builtin_popcount(marks);
                        });

// Four loads come before their stores, so that they are in flight together. One that is not needed takes element 0.
ASTERISM_DETAIL_GENERIC((class At, class T), size_t, keep_column,
                        (size_t column, Vec<uint32_t> rows, Vec<size_t> before, At at, Shared<T> kept), {
                          const uint32_t own = 1U << column % 32;
                          size_t next = before(column / 32);
                          for (size_t turn = 0; turn < 8; ++turn) {
                            const size_t row = column / 32 * 32 + 4 * turn;
                            const size_t top = 32 * row + column % 32;
                            const uint32_t marks[4] = {rows(row), rows(row + 1), rows(row + 2), rows(row + 3)};
                            const T first = at((marks[0] & own) != 0 ? top : 0);
                            const T second = at((marks[1] & own) != 0 ? top + 32 : 0);
                            const T third = at((marks[2] & own) != 0 ? top + 64 : 0);
                            const T fourth = at((marks[3] & own) != 0 ? top + 96 : 0);
                            next = keep_if_marked(first, marks[0], own, next, kept);
                            next = keep_if_marked(second, marks[1], own, next, kept);
                            next = keep_if_marked(third, marks[2], own, next, kept);
                            next = keep_if_marked(fourth, marks[3], own, next, kept);
                          }
                          return 0;
                        });

inline namespace ASTERISM_COMPILER_NAMESPACE {

class Marks {
public:
  // `holds` is a closure that takes a position below `count`. This waits for the number of marks.
  template <class Holds, std::same_as<Steps> Team>
  Marks(const Team& steps, std::size_t count, const Holds& holds) : steps_(steps), rows_(32 * divide_up(count, 1024)) {
    if (count == 0) return;
    const auto lines = indices(rows_.size());
    Vector<std::uint32_t> columns(rows_.size());
    steps.for_each(mark_column, lines, count, holds, overwritten(columns));
    steps.for_each(mark_row, lines, whole(columns), overwritten(rows_));
    const std::size_t squares = rows_.size() / 32;
    before_ = steps.template made<std::size_t>(squares, marks_in_square, indices(squares), whole(rows_));
    found_ = steps.fold(Identity{}, std::plus<>{}, before_);
    if (found_ > 0) steps.accumulate(before_);
  }

  // Of function(position, arguments...) at the marks, in order.
  template <class T, class F, class... Arguments>
  [[nodiscard]] Vector<T> kept(const F& function, const Arguments&... arguments) const {
    Vector<T> all(found_, all_zero<T>());
    if (found_ > 0)
      steps_.for_each(keep_column, indices(rows_.size()), whole(rows_), whole(before_),
                      closure<T(std::size_t)>(function, arguments...), overwritten(all));
    return all;
  }

private:
  Steps steps_;
  Vector<std::uint32_t> rows_;
  Vector<std::size_t> before_; // the marks before each square
  std::size_t found_ = 0;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
