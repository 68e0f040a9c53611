#include "perfmodels/history_model.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace asterism::detail {

std::string model_symbol(std::string_view label, std::string_view identity) {
  return "asterism" + std::to_string(model_format_version) + "_" + std::string(label) + "_" +
         std::to_string(std::hash<std::string_view>{}(identity));
}

std::uint32_t work_footprint(double work) {
  // Below this, a task's time is its overhead.
  constexpr double least_work = 4096;
  // StarPU drops samples that are 50% off the mean, so a bucket must be narrower than that.
  constexpr double buckets_per_doubling = 3;
  return static_cast<std::uint32_t>(std::lround(std::log2(std::max(work, least_work)) * buckets_per_doubling));
}

HistoryModel::HistoryModel(std::string symbol, Footprint footprint) : symbol_(std::move(symbol)) {
  model_.type = STARPU_HISTORY_BASED;
  model_.symbol = symbol_.c_str();
  model_.footprint = footprint;
}

} // namespace asterism::detail
