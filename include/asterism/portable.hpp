// Functions, structs and constants that are written once and run on every device. See docs/functions.md.
#pragma once

#include <asterism/codelets/common/region.hpp>
#include <asterism/detail/definition.hpp>
#include <asterism/detail/math.hpp>

namespace asterism::detail {

// nvcc's __host__ __device__ lambdas are many times slower on the host, so each side gets its own.
template <class OnHost, class OnDevice>
struct TwinLambda : OnHost {
  OnDevice on_device;

  [[nodiscard]] const OnHost& on_host() const { return *this; }
};

template <class OnHost, class OnDevice>
TwinLambda<OnHost, OnDevice> twin_lambda(const OnHost& on_host, const OnDevice& on_device) {
  return {on_host, on_device};
}

// The device twin that a compiler without CUDA makes.
struct NoTwin {};

} // namespace asterism::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and bodies

// Macros in the text are expanded first, so OpenCL sees what C++ sees.
#define ASTERISM_DETAIL_TEXT(...) #__VA_ARGS__

#define ASTERISM_DETAIL_DEFINE(variable, kind, tag, ...)                                                               \
  [[maybe_unused]] static const ::asterism::detail::Linked variable(                                                   \
      ::asterism::detail::last_definition, __FILE__, __LINE__,                                                         \
      {decltype(::asterism::detail::is_abs_overloaded(::abs, 0))::value,                                               \
       decltype(::asterism::detail::is_math_overloaded(::sqrt, 0))::value},                                            \
      ::asterism::detail::Definition::Kind::kind, &typeid(tag), __VA_ARGS__)

#define ASTERISM_STRUCT(name, ...)                                                                                     \
  struct name __VA_ARGS__;                                                                                             \
  ASTERISM_DETAIL_DEFINE(asterism_definition_##name, Struct, name, #name, ASTERISM_DETAIL_TEXT(__VA_ARGS__), "", "",   \
                         ::asterism::detail::layout_of<name>);                                                         \
  [[maybe_unused]] static const ::asterism::detail::Definition* asterism_struct_definition(                            \
      ::std::type_identity<name>) {                                                                                    \
    return &asterism_definition_##name;                                                                                \
  }                                                                                                                    \
  static_assert(::std::is_trivially_copyable_v<name>, "a portable struct holds plain data")

#define ASTERISM_TYPEDEF(type, name)                                                                                   \
  using name = type;                                                                                                   \
  struct asterism_tag_##name {};                                                                                       \
  ASTERISM_DETAIL_DEFINE(asterism_definition_##name, Typedef, asterism_tag_##name, #name, "", "", "",                  \
                         ::asterism::detail::type_info_of<name>)

// The name may have array bounds, so it cannot be pasted into other names.
#define ASTERISM_CONSTANT(type, name, ...) ASTERISM_DETAIL_CONSTANT(__COUNTER__, type, name, __VA_ARGS__)
#define ASTERISM_DETAIL_CONSTANT(...) ASTERISM_DETAIL_NUMBERED_CONSTANT(__VA_ARGS__)
#define ASTERISM_DETAIL_NUMBERED_CONSTANT(number, type, name, ...)                                                     \
  namespace {                                                                                                          \
  constexpr struct asterism_tag_##number {                                                                             \
    type name = __VA_ARGS__;                                                                                           \
  } asterism_value_##number{};                                                                                         \
  }                                                                                                                    \
  ASTERISM_DETAIL_DEFINE(asterism_definition_##number, Constant, asterism_tag_##number, #name, "", "", "",             \
                         ::asterism::detail::type_info_of<type>, &asterism_value_##number,                             \
                         sizeof(asterism_value_##number));                                                             \
  [[maybe_unused]] ASTERISM_DEVICE_CONSTANT type name = __VA_ARGS__

#define ASTERISM_DETAIL_LIST(...) __VA_ARGS__

#define ASTERISM_DETAIL_FUNCTION(head, placeholders, result, name, parameters, ...)                                    \
  namespace {                                                                                                          \
  struct asterism_function_##name : ::asterism::detail::math::InverseRoots {                                           \
    static const ::asterism::detail::Definition* asterism_definition();                                                \
    ASTERISM_DETAIL_LIST head ASTERISM_HOST_DEVICE result operator() parameters const {                                \
      using namespace ::asterism::detail::math;                                                                        \
      __VA_ARGS__                                                                                                      \
    }                                                                                                                  \
  };                                                                                                                   \
  ASTERISM_DETAIL_DEFINE(asterism_definition_##name, Function, asterism_function_##name, #name,                        \
                         ASTERISM_DETAIL_TEXT(__VA_ARGS__),                                                            \
                         ASTERISM_DETAIL_TEXT(result) "@" ASTERISM_DETAIL_TEXT(parameters), placeholders);             \
  inline const ::asterism::detail::Definition* asterism_function_##name::asterism_definition() {                       \
    return &asterism_definition_##name;                                                                                \
  }                                                                                                                    \
  /* These assertions count as uses, where nvcc would warn. */                                                         \
  static_assert(sizeof(&asterism_function_##name::asterism_definition) > 0);                                           \
  }                                                                                                                    \
  [[maybe_unused]] ASTERISM_DEVICE_CONSTANT asterism_function_##name name {}

#define ASTERISM_FUNCTION(result, name, parameters, ...)                                                               \
  ASTERISM_DETAIL_FUNCTION((), "", result, name, parameters, __VA_ARGS__);                                             \
  static_assert(sizeof(&asterism_function_##name::operator()) > 0)

#define ASTERISM_DETAIL_LAMBDA(side, parameters, ...)                                                                  \
  [=] side parameters {                                                                                                \
    using namespace ::asterism::detail::math;                                                                          \
    using ::asterism::detail::math::inverse_roots::rsqrt, ::asterism::detail::math::inverse_roots::rsqrtf;             \
    __VA_ARGS__                                                                                                        \
  }

#ifdef __CUDACC__
#define ASTERISM_LAMBDA(parameters, ...)                                                                               \
  ::asterism::detail::twin_lambda(ASTERISM_DETAIL_LAMBDA(, parameters, __VA_ARGS__),                                   \
                                  ASTERISM_DETAIL_LAMBDA(__device__, parameters, __VA_ARGS__))
#else
#define ASTERISM_LAMBDA(parameters, ...)                                                                               \
  ::asterism::detail::twin_lambda(ASTERISM_DETAIL_LAMBDA(, parameters, __VA_ARGS__), ::asterism::detail::NoTwin{})
#endif

// NOLINTEND(bugprone-macro-parentheses)
