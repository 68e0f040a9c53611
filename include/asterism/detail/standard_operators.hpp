// The formulas of the standard library's function objects. std::plus and std::multiplies are kinds of their own.
#pragma once

#include <functional>

namespace asterism::detail {

template <template <class> class Operator>
inline constexpr const char* formula_of_template = nullptr;
template <>
inline constexpr const char* formula_of_template<std::minus> = "$0 - $1";
template <>
inline constexpr const char* formula_of_template<std::divides> = "$0 / $1";
template <>
inline constexpr const char* formula_of_template<std::modulus> = "$0 % $1";
template <>
inline constexpr const char* formula_of_template<std::negate> = "-$0";
template <>
inline constexpr const char* formula_of_template<std::equal_to> = "$0 == $1";
template <>
inline constexpr const char* formula_of_template<std::not_equal_to> = "$0 != $1";
template <>
inline constexpr const char* formula_of_template<std::less> = "$0 < $1";
template <>
inline constexpr const char* formula_of_template<std::less_equal> = "$0 <= $1";
template <>
inline constexpr const char* formula_of_template<std::greater> = "$0 > $1";
template <>
inline constexpr const char* formula_of_template<std::greater_equal> = "$0 >= $1";
template <>
inline constexpr const char* formula_of_template<std::logical_and> = "$0 != 0 && $1 != 0";
template <>
inline constexpr const char* formula_of_template<std::logical_or> = "$0 != 0 || $1 != 0";
template <>
inline constexpr const char* formula_of_template<std::logical_not> = "$0 == 0";
template <>
inline constexpr const char* formula_of_template<std::bit_and> = "$0 & $1";
template <>
inline constexpr const char* formula_of_template<std::bit_or> = "$0 | $1";
template <>
inline constexpr const char* formula_of_template<std::bit_xor> = "$0 ^ $1";
template <>
inline constexpr const char* formula_of_template<std::bit_not> = "~$0";

// Null for any other function.
template <class F>
inline constexpr const char* standard_formula = nullptr;
template <template <class> class Operator, class T>
  requires std::is_empty_v<Operator<T>>
inline constexpr const char* standard_formula<Operator<T>> = formula_of_template<Operator>;
template <>
inline constexpr const char* standard_formula<std::identity> = "$0";

// The type to which such an object converts its operands, or void.
template <class F>
struct OperandOf : std::type_identity<void> {};
template <template <class> class Operator, class T>
  requires(standard_formula<Operator<T>> != nullptr || std::is_same_v<Operator<T>, std::plus<T>> ||
           std::is_same_v<Operator<T>, std::multiplies<T>>)
struct OperandOf<Operator<T>> : std::type_identity<T> {};

} // namespace asterism::detail
