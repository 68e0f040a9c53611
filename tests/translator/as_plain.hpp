// Included before a suite, it makes that suite's portable definitions ordinary C++.
#pragma once

#include <asterism/asterism.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and bodies
#undef ASTERISM_FUNCTION
#undef ASTERISM_STRUCT
#undef ASTERISM_TYPEDEF
#undef ASTERISM_CONSTANT
#define ASTERISM_FUNCTION(result, name, parameters, ...)                                                               \
  [[maybe_unused]] constexpr auto name = [] parameters -> result {                                                     \
    using namespace ::asterism::detail::math;                                                                          \
    using inverse_roots::rsqrt, inverse_roots::rsqrtf;                                                                 \
    __VA_ARGS__                                                                                                        \
  }
#define ASTERISM_STRUCT(name, ...) struct name __VA_ARGS__
#define ASTERISM_TYPEDEF(type, name) using name = type
#define ASTERISM_CONSTANT(type, name, ...) [[maybe_unused]] constexpr type name = __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)
