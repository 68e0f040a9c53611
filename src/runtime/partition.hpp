// Which rank owns which rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace asterism::detail {

class Partition {
public:
  // Borders fall on multiples of a power of two, which leaves each rank about this many steps.
  static constexpr std::size_t steps_for_each_rank = 256;

  // None is negative, and one is positive.
  explicit Partition(std::span<const double> shares);

  // They count from 1, in the order in which they are made.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::size_t ranks() const { return before_.size(); }
  [[nodiscard]] std::size_t largest() const { return largest_; }
  // The first of that many rows that a rank owns. For the rank past the last it is their number.
  [[nodiscard]] std::size_t border(std::size_t rank, std::size_t rows) const;

  // That rank's part of so many bytes, which that many rows fill.
  [[nodiscard]] std::pair<std::size_t, std::size_t> bytes_of(std::size_t rank, std::size_t rows,
                                                             std::size_t bytes) const {
    return {border(rank, rows) * (bytes / rows), border(rank + 1, rows) * (bytes / rows)};
  }

private:
  std::vector<double> before_; // the fraction that the earlier ranks own
  std::size_t largest_;
  std::uint64_t number_;
};

} // namespace asterism::detail
