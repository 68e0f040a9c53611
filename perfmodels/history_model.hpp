// The history-based performance model of one codelet, which StarPU stores between runs.
#pragma once

#include <starpu.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace asterism::detail {

// Part of every symbol. A change to symbols or footprints needs a new version.
inline constexpr int model_format_version = 1;

// Short and of [A-Za-z0-9_], since StarPU makes a file name of it. `identity` tells this codelet from all others.
std::string model_symbol(std::string_view label, std::string_view identity);

// Tasks of about the same work share their history, since StarPU needs 11 runs for each footprint.
std::uint32_t work_footprint(double work);

// It must outlive StarPU.
class HistoryModel {
public:
  using Footprint = std::uint32_t (*)(starpu_task*);

  HistoryModel(std::string symbol, Footprint footprint);
  HistoryModel(const HistoryModel&) = delete;
  HistoryModel& operator=(const HistoryModel&) = delete;
  ~HistoryModel() = default;

  starpu_perfmodel* get() { return &model_; }

private:
  std::string symbol_;
  starpu_perfmodel model_{};
};

} // namespace asterism::detail
