// The generated part of a program, which codelets/opencl/source.cl describes.
#pragma once

#include <asterism/detail/recipe.hpp>

#include <string>

namespace asterism::detail::portable {

// With `may_stage`, a fold of pairs reads the side that it walks through local memory.
std::string glue_for(const Recipe& recipe, bool may_stage);

// Each kernel takes, after those of source.cl, these parameters for each argument of the call, in order:
inline bool passes_buffer(ArgumentKind kind) {
  return kind != ArgumentKind::Index && kind != ArgumentKind::Place && kind != ArgumentKind::Value &&
         kind != ArgumentKind::Lazy;
}
inline bool passes_layout(ArgumentKind kind) {
  using enum ArgumentKind;
  return passes_buffer(kind) && kind != Element && kind != Scalar && kind != Offsets && kind != Shared &&
         kind != Updated;
}
inline bool passes_value(ArgumentKind kind) { return kind == ArgumentKind::Value || kind == ArgumentKind::Region; }

// Values travel as 64-bit words, since a kernel parameter can be neither a bool nor a struct with one.
std::size_t words_for(std::size_t bytes);
std::size_t carry_words(const Recipe& recipe);

} // namespace asterism::detail::portable
