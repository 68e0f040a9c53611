// What the C++ name in a key of version 1 says about its call, in words that a call of today can be put into as well.
#pragma once

#include "perfmodels/type_name.hpp"

namespace asterism::detail {

// The outline is "copy", or else these parts, each of which but the first starts with "; ":
//   PATTERN [WALK [pairs]] TYPE RANK      a scan has no rank, and its output is left out
//   FUNCTION
//   OPERATOR                              "identity" for a map
//   [out] KIND TYPE RANK [along AXIS]     for each argument, or one of the next two
//   lazy FUNCTION OPERANDS [along AXIS]
//   closure FUNCTION OPERANDS TYPE...     its result, then its parameters
// A function is a kind's word, then its name, its formula or the type of its operands. The outline is empty for a call
// of a plain callable or a lambda.
std::string version_1_outline(const TypeName& instance);

// Some of the library's portable functions were structs then, whose text is in no key.
bool had_no_text_in_version_1(std::string_view function);

} // namespace asterism::detail
