// Operators that run on every device and are known to be commutative, as std::plus and std::multiplies are.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <type_traits>

namespace asterism {
namespace detail {

// A NaN loses, as in fmin and fmax. Otherwise these would not be associative.
template <class T>
ASTERISM_HOST_DEVICE constexpr bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (std::is_floating_point_v<T>) return value != value; // NOLINT(misc-redundant-expression)
  else return false;
}

struct Minimum {
  ASTERISM_ANY_CALLEE
  template <class A, class B, class T = std::common_type_t<A, B>>
  ASTERISM_HOST_DEVICE constexpr T operator()(const A& a, const B& b) const {
    return (static_cast<bool>(static_cast<T>(b) < static_cast<T>(a)) | is_nan(a)) != 0 ? static_cast<T>(b)
                                                                                       : static_cast<T>(a);
  }
};

struct Maximum {
  ASTERISM_ANY_CALLEE
  template <class A, class B, class T = std::common_type_t<A, B>>
  ASTERISM_HOST_DEVICE constexpr T operator()(const A& a, const B& b) const {
    return (static_cast<bool>(static_cast<T>(a) < static_cast<T>(b)) | is_nan(a)) != 0 ? static_cast<T>(b)
                                                                                       : static_cast<T>(a);
  }
};

struct KeepFirst {
  static constexpr const char* asterism_formula = "$0";
  static constexpr bool keeps_first = true;

  template <class T>
  ASTERISM_HOST_DEVICE constexpr T operator()(const T& a, const T& /*b*/) const {
    return a;
  }
};

} // namespace detail

ASTERISM_DEVICE_CONSTANT detail::Minimum minimum{};
ASTERISM_DEVICE_CONSTANT detail::Maximum maximum{};
// The left operand. It is not commutative.
ASTERISM_DEVICE_CONSTANT detail::KeepFirst keep_first{};

} // namespace asterism
