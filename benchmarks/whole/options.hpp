// The command line.
#pragma once

#include "programs.hpp"

#include <optional>
#include <span>

namespace whole {

struct Case {
  const Program* program;
  int n;
};

struct Options {
  std::vector<Case> cases;
  std::vector<int> call_sizes; // at which to time the making of a call
  std::optional<int> warm_up_seconds;
  bool tiny = false;
  bool times_peers = true;
  bool first_run = false;
  bool list = false;
};

// Throws std::invalid_argument, with the usage.
Options parse_options(std::span<char* const> arguments);

} // namespace whole
