// Finds misuse before anything is submitted, and works out a call's index space.
#pragma once

#include <asterism/detail/call.hpp>

namespace asterism::detail {

struct Geometry {
  Shape shape;
  Grid grid{};
  bool has_regions = false;
  bool skips_border = false; // Edge::None leaves part of the output as it is
};

// Also fills in each argument's layout.
Geometry check_call(Call& call);

// Like "argument 2", counting the output.
std::string argument_label(const Call& call, std::size_t index);

inline bool has_output(const Call& call) { return call.recipe->pattern != Pattern::Reduce; }

[[noreturn]] inline void refuse(const Call& call, const std::string& why) { refuse(call.skeleton, call.options, why); }

} // namespace asterism::detail
