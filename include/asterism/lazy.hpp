#pragma once

#include <asterism/detail/binding.hpp>
#include <asterism/detail/functions.hpp>

#include <tuple>

namespace asterism {
namespace detail {

// An argument that is kept for a later call: a container by reference, and anything else by value.
template <class A>
using Held = std::conditional_t<requires { typename A::is_container; } || is_scalar<A>, const A&, A>;

template <class F, class... Arguments>
struct Lazy {
  F function;
  std::tuple<Held<Arguments>...> arguments;
};

// An argument that is a function with arguments of its own.
template <class F, class Traits, class... Arguments>
struct FunctionBinding {
  using Own = BindingList<Binding<Arguments>...>;

  static constexpr ArgumentKind kind = ArgumentKind::Lazy;
  static constexpr int call_rank = Own::call_rank;
  static constexpr int rank = call_rank;
  static constexpr std::size_t entries = 1 + Own::entries;
  static constexpr bool element_wise = Own::element_wise;
  static constexpr bool has_regions = Own::has_regions;
  static constexpr bool on_cuda = Traits::on_cuda && Own::on_cuda;
  static constexpr bool suits_rank(int of_call) { return Own::suits_rank(of_call); }

  static void describe(const auto& given, ArgumentList& into) {
    Argument& own = into.emplace_back();
    if constexpr (!is_stateless) own.function = make_recycled<F>(given.function);
    own.callee = callee_of(given.function);
    std::apply([&](const auto&... arguments) { Own::describe(into, arguments...); }, given.arguments);
  }

protected:
  template <class Result, class Element = Result>
  static void add_types_giving(std::vector<ArgumentType>& types) {
    types.push_back({.kind = kind,
                     .element = type_info_of<Element>(),
                     .rank = rank,
                     .function = Traits::template info<Result>(),
                     .operands = sizeof...(Arguments)});
    Own::add_types(types);
  }

  template <template <class, class, class...> class Reader, class Given, Device Where>
  static auto reader_giving(const Argument* arguments, void* const* data) {
    const auto held = Traits::template held_on<Where>(function_at(*data));
    return Own::template with_slots<Where>(arguments + 1, data + 1, [&]<class... Slots>(const Slots&... slots) {
      return Reader<Given, std::remove_const_t<decltype(held)>, Slots...>{slots..., held};
    });
  }

private:
  static constexpr bool is_stateless = std::is_empty_v<F> && std::is_trivially_default_constructible_v<F>;

  static const F& function_at([[maybe_unused]] const void* address) {
    if constexpr (is_stateless) {
      static constexpr F only{};
      return only;
    } else {
      return *static_cast<const F*>(address);
    }
  }
};

template <class F, class... Arguments>
struct Binding<Lazy<F, Arguments...>>
    : FunctionBinding<F, Function<F, ParameterOf<Binding<Arguments>>...>, Arguments...> {
  static_assert(takes<F, 2, ParameterOf<Binding<Arguments>>...>(),
                "the function of lazy() must take one parameter for each further argument, and must not be mutable");
  using Element = std::remove_cvref_t<std::invoke_result_t<const F&, ParameterOf<Binding<Arguments>>...>>;

  static void add_types(std::vector<ArgumentType>& types) { Binding::template add_types_giving<Element>(types); }

  template <Device Where>
  static auto reader(const Argument* arguments, void* const* data) {
    return Binding::template reader_giving<LazyReader, Element, Where>(arguments, data);
  }
};

} // namespace detail

// An argument whose value at each position is f of the arguments there. It is computed inside the kernel that reads it.
template <class F, class... Arguments>
[[nodiscard]] detail::Lazy<F, std::decay_t<Arguments>...> lazy(F function, const Arguments&... arguments) {
  return {std::move(function), {arguments...}};
}

} // namespace asterism
