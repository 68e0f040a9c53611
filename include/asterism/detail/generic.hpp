// What the library's irregular algorithms are written in: portable functions over any types, which may take other
// functions as arguments and write to containers.
#pragma once

#include <asterism/codelets/common/closure.hpp>
#include <asterism/detail/options.hpp>
#include <asterism/lazy.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and bodies

// As ASTERISM_FUNCTION, with template parameters that its parameters give away. When one such function calls another,
// OpenCL passes the types on by their names, so both must use the same.
#define ASTERISM_DETAIL_GENERIC(placeholders, result, name, parameters, ...)                                           \
  ASTERISM_DETAIL_FUNCTION((template <ASTERISM_DETAIL_LIST placeholders>), #placeholders, result, name, parameters,    \
                           __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

namespace asterism::detail {

// A std::function with the same parameters, or Unset if they are not fixed.
template <class F>
struct DeducedSignature : std::type_identity<Unset> {};
template <class F>
  requires requires(F function) { std::function(function); }
struct DeducedSignature<F> : std::type_identity<decltype(std::function(std::declval<F>()))> {};
template <class F>
using SignatureOf = typename DeducedSignature<F>::type;

template <class F>
inline constexpr bool is_emitter = false;

template <class Parameter>
inline constexpr bool passes_results_on = false;
template <class Key, class Value>
inline constexpr bool passes_results_on<Emitter<Key, Value>> = true;

template <class T>
inline constexpr bool passes_results_on<Appender<T>> = true;

template <class Parameter>
TypeInfo parameter_info_of() {
  TypeInfo info = type_info_of<std::remove_pointer_t<Parameter>>();
  info.is_address = std::is_pointer_v<Parameter>;
  info.is_emitter = passes_results_on<Parameter>;
  return info;
}

template <class Signature, class F, class... Arguments>
struct Deferred {
  F function;
  std::tuple<Held<Arguments>...> arguments;
};

template <class Result, class... Leading, class F, class... Arguments>
struct Binding<Deferred<Result(Leading...), F, Arguments...>>
    : FunctionBinding<F, Function<F, Leading..., ParameterOf<Binding<Arguments>>...>, Arguments...> {
  static void add_types(std::vector<ArgumentType>& types) {
    using Element = std::conditional_t<std::is_void_v<Result>, int, Result>;
    const std::size_t own = types.size();
    Binding::template add_types_giving<Result, Element>(types);
    types[own].is_closure = true;
    types[own].is_emitter = is_emitter<F>;
    types[own].leading = {parameter_info_of<Leading>()...};
  }

  template <Device Where>
  static auto reader(const Argument* arguments, void* const* data) {
    return Binding::template reader_giving<ClosureReader, Result(Leading...), Where>(arguments, data);
  }
};

// The function receives something to call with that signature, which then calls f with the arguments after its own.
template <class Signature, class F, class... Arguments>
Deferred<Signature, F, std::decay_t<Arguments>...> closure(F function, const Arguments&... arguments) {
  return {std::move(function), {arguments...}};
}

template <ArgumentKind Kind, class T>
  requires(Kind == ArgumentKind::Shared || Kind == ArgumentKind::Updated)
struct Binding<Selected<Kind, T, 1>> : BindingOf<Kind, T, 1> {
  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back({.kind = Kind, .element = type_info_of<T>(), .rank = 1, .written = true});
  }

  template <Device>
  static SharedReader<T> reader(const Argument* /*argument*/, void* const* data) {
    return {static_cast<T*>(*data)};
  }
};

template <class T>
struct Overwritten : Selected<ArgumentKind::Shared, T, 1> {};

template <class T>
struct Binding<Overwritten<T>> : Binding<Selected<ArgumentKind::Shared, T, 1>> {
  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back(
        {.kind = ArgumentKind::Shared, .element = type_info_of<T>(), .rank = 1, .read = false, .written = true});
  }
};

template <class T, int Rank>
struct Binding<Selected<ArgumentKind::Element, T, Rank>> : BindingOf<ArgumentKind::Element, T, Rank> {
  template <Device Where>
  static auto reader(const Argument* /*argument*/, void* const* data) {
    return std::conditional_t<Where == Device::Cuda, OnceReader<T>, ElementReader<T>>{Binding::elements(data)};
  }
};

// An argument that leaves a GPU's caches to what the call reads or writes at random.
template <class A>
decltype(auto) once(const A& argument) {
  if constexpr (requires { requires Dense<A> && is_native_number<typename A::value_type>; })
    return Selected<ArgumentKind::Element, typename A::value_type, A::rank>{selection_of(argument)};
  else return argument;
}

// With any of these three, the function of a fold receives a Shared<T> for the whole vector.
template <class X>
Selected<ArgumentKind::Shared, typename std::remove_reference_t<X>::value_type, 1> shared(X&& vector) {
  return {selection_of(vector)};
}

// The call must write every element, and read none. A device then needs neither zeros nor a transfer.
template <class X>
Overwritten<typename X::value_type> overwritten(X& vector) {
  return {shared(vector)};
}

template <class X>
Selected<ArgumentKind::Updated, typename X::value_type, 1> updated(X& vector) {
  return {selection_of(vector)};
}

} // namespace asterism::detail
