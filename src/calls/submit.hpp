#pragma once

#include "src/runtime/machine.hpp"

#include <asterism/detail/call.hpp>

namespace asterism::detail {

// As submit(call), on those of the `wanted` kinds of worker that can run it.
void submit(Call call, KindMask wanted);

} // namespace asterism::detail
