// Tallies a translated function from the outline that asterism-translate has made of its IR.
//
// Each line gives one value: `TYPE WORD DETAIL NUMBER...`. The type is i, l, f or d. A number is that of an earlier
// line, unless it is in capitals here. A detail of - means none.
//   number - VALUE                    a literal
//   input - PARAMETER OFFSET          a part of a parameter
//   state - OFFSET BYTES              a part of the function's object
//   member name PARAMETER [index]     of an accessor
//   load - PARAMETER index...         through an accessor
//   data -                            from other memory
//   binary sign a b, math name a..., select - condition a b, cast - a
//   mix - a...                        something that depends on those, and costs nothing
//   counter - first step turns        these two change with each turn of a loop
//   carried - first
//   chain - a...                      what the next turn waits for
// The rest give how often the lines after them run:
//   block - edge...                   the sum of those, or 1
//   loop - block turns
//   edge true|false|case block condition ways
#pragma once

#include "src/features/tally.hpp"

namespace asterism::detail::features {

// Gives the function's result. `object` is the function itself.
Value read_outline(Tally& tally, const Translation& translation, const void* object, std::span<const Value> parameters);

} // namespace asterism::detail::features
