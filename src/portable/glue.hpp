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
// So many from the start of its Layout. A device may have only 1 kB for all parameters.
inline std::size_t layout_bytes(ArgumentKind kind) {
  using enum ArgumentKind;
  if (kind == Whole || kind == Rows || kind == Cols) return sizeof(Layout::extent);
  return kind == Strided || kind == Region || kind == Pool || kind == Kept ? sizeof(Layout) : 0;
}
inline bool passes_value(ArgumentKind kind) { return kind == ArgumentKind::Value || kind == ArgumentKind::Region; }
// A lazy argument's object, and after all arguments those of the function and the operator, unless this is 0.
inline std::size_t state_bytes(const FunctionInfo& function) {
  return function.kind == FunctionKind::Translated ? function.state_bytes : 0;
}

// Values travel as 64-bit words, since a kernel parameter can be neither a bool nor a struct with one.
std::size_t words_for(std::size_t bytes);
std::size_t carry_words(const Recipe& recipe);

} // namespace asterism::detail::portable
