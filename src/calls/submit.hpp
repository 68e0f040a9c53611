#pragma once

#include "src/runtime/machine.hpp"

#include <asterism/detail/call.hpp>
#include <asterism/detail/testing.hpp>

namespace asterism::detail {

// What tests have asked for on this thread.
const ForcedCut& forced_cut();

// What .on() allows, on the call or on the farm that it comes from.
KindMask wanted_kinds(const CallOptions& options);

// As submit(call), on those of the `wanted` kinds of worker that can run it.
void submit(Call&& call, KindMask wanted);

} // namespace asterism::detail
