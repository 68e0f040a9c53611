// What the report and the trace say of fused calls.
#pragma once

#include "src/plan/batch_schedule.hpp"

namespace asterism::detail {

// Tells each call's account which calls it is fused with, or why it is not. The schedule may have no team.
void report_fusion(const Batch& batch, const BatchSchedule& schedule);

// Like "MapOverlap(heat) + Map(damp)", with each name once.
std::string name_of_fused(std::span<const Op> members);

} // namespace asterism::detail
