// The generated part of a program, which codelets/kernels/kernel.cl describes.
#pragma once

#include <asterism/detail/recipe.hpp>

#include <cstdint>
#include <string>

namespace asterism::detail::portable {

// With `may_stage`, a fold of pairs reads the side that it walks through local memory.
std::string glue_for(const Recipe& recipe, bool may_stage);

// An initialiser.
std::string braced(const auto& numbers) {
  std::string text;
  for (const auto number : numbers) text += (text.empty() ? "{" : ", ") + std::to_string(number);
  return text + "}";
}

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
inline std::size_t words_for(std::size_t bytes) { return divide_up(bytes, sizeof(std::uint64_t)); }

inline std::size_t carry_words(const Recipe& recipe) {
  return recipe.pattern == Pattern::Map || recipe.pattern == Pattern::Reduce ? 1 : words_for(recipe.result.bytes);
}

// Of all its values and objects.
inline std::size_t value_bytes(const Recipe& recipe) {
  std::size_t words = words_for(state_bytes(recipe.function)) + words_for(state_bytes(recipe.op));
  for (const ArgumentType& type : recipe.arguments)
    words += (passes_value(type.kind) ? words_for(type.element.bytes) : 0) + words_for(state_bytes(type.function));
  return words * sizeof(std::uint64_t);
}

} // namespace asterism::detail::portable
