// `asterism calibrate`: times the training kernels on each device, and stores a model of it.
#pragma once

#include <asterism/device.hpp>

#include <optional>

namespace asterism::tools {

struct CalibrateOptions {
  double seconds = 100; // after which no further kernel starts
  std::optional<Device> only;
};

void calibrate(const CalibrateOptions& options);

} // namespace asterism::tools
