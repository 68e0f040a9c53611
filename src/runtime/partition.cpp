#include "src/runtime/partition.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace asterism::detail {
namespace {

constinit std::uint64_t latest_number = 0;

} // namespace

Partition::Partition(std::span<const double> shares)
    : before_(shares.size()), largest_(static_cast<std::size_t>(std::ranges::max_element(shares) - shares.begin())),
      number_(++latest_number) {
  std::exclusive_scan(shares.begin(), shares.end(), before_.begin(), 0.0);
  const double all = before_.back() + shares.back();
  for (double& fraction : before_) fraction /= all;
}

std::size_t Partition::border(std::size_t rank, std::size_t rows) const {
  if (rows == 0 || rank == ranks() || before_[rank] >= 1) return rows;
  const std::size_t step = std::bit_ceil((rows - 1) / (steps_for_each_rank * ranks()) + 1);
  const double steps = before_[rank] * static_cast<double>(rows) / static_cast<double>(step);
  return std::min(static_cast<std::size_t>(std::llround(steps)) * step, rows);
}

} // namespace asterism::detail
