// Tells a wrong type of argument from a wrong number of them, for the compiler's message.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace asterism::detail {

template <class Result, class... Parameters>
std::tuple<Parameters...>* parameters_of(Result (*function)(Parameters...));
template <class Result, class Class, class... Parameters>
std::tuple<Parameters...>* parameters_of(Result (Class::*function)(Parameters...) const);
template <class F>
auto parameters_of(const F& function) -> decltype(detail::parameters_of(&F::operator()));

template <std::size_t ArgumentNumber, class ArgumentGives, class FunctionTakes>
struct CheckArgument {
  static_assert(std::is_convertible_v<ArgumentGives, FunctionTakes>,
                "an argument does not suit its parameter. The compiler names its number and both types with "
                "CheckArgument. A container gives one element, unless it is passed through ast::whole() or its kin");
};

// Whether the function can take those. If only a type is at fault, that is an error here, and the caller adds none. The
// first of them is the call's argument of that number.
template <class F, std::size_t First, class... Given>
constexpr auto takes() {
  if constexpr (!std::is_invocable_v<const F&, Given...> && requires(const F& f) { detail::parameters_of(f); }) {
    using Taken = std::remove_pointer_t<decltype(detail::parameters_of(std::declval<const F&>()))>;
    constexpr bool has_as_many = std::tuple_size_v<Taken> == sizeof...(Given);
    if constexpr (has_as_many)
      []<std::size_t... Index>(std::index_sequence<Index...>) {
        (CheckArgument<First + Index, Given, std::tuple_element_t<Index, Taken>>{}, ...);
      }(std::index_sequence_for<Given...>{});
    return has_as_many;
  } else {
    return std::is_invocable_v<const F&, Given...>;
  }
}

} // namespace asterism::detail
