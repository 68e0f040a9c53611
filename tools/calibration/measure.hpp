// Runs the training kernels on one team.
#pragma once

#include "src/record/training.hpp"

#include <chrono>

namespace asterism::tools {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Deadline = std::chrono::time_point<Clock, Seconds>;

struct Measurements {
  std::vector<detail::Observation> observations;
  double first_transfer_speed = 0;
  std::size_t kernels = 0;
  std::size_t kernels_run = 0;
};

Measurements measure(const detail::Team& team, Deadline deadline);

} // namespace asterism::tools
