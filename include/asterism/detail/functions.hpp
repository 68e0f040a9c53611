// For each kind of user function: where it can run, and the form in which a kernel holds it.
#pragma once

#include <asterism/codelets/common/source.hpp>
#include <asterism/detail/parameters.hpp>
#include <asterism/detail/recipe.hpp>
#include <asterism/detail/standard_operators.hpp>
#include <asterism/device.hpp>
#include <asterism/operators.hpp>
#include <asterism/portable.hpp>

#include <functional>

namespace asterism::detail {

// std::plus<T> and std::multiplies<T> in a form that device code may call.
template <FunctionKind Kind, class T>
struct Arithmetic {
  static constexpr bool is_sum = Kind == FunctionKind::Plus && std::is_void_v<T>;

  template <class A, class B>
  ASTERISM_HOST_DEVICE auto operator()(A a, B b) const {
    if constexpr (std::is_void_v<T>) return apply(a, b);
    else return static_cast<T>(apply(static_cast<T>(a), static_cast<T>(b)));
  }

  template <class A, class B>
  ASTERISM_HOST_DEVICE static auto apply(A a, B b) {
    using Common = decltype(a + b);
    if constexpr (Kind == FunctionKind::Plus) return static_cast<Common>(a) + static_cast<Common>(b);
    else return static_cast<Common>(a) * static_cast<Common>(b);
  }
};

template <class F>
inline constexpr FunctionKind kind_of = requires { F::asterism_definition(); } ? FunctionKind::Portable
                                        : requires { F::asterism_formula; }    ? FunctionKind::Formula
                                                                               : FunctionKind::Plain;
template <>
inline constexpr FunctionKind kind_of<Identity> = FunctionKind::Identity;
template <>
inline constexpr FunctionKind kind_of<Minimum> = FunctionKind::Minimum;
template <>
inline constexpr FunctionKind kind_of<Maximum> = FunctionKind::Maximum;
template <class T>
inline constexpr FunctionKind kind_of<std::plus<T>> = FunctionKind::Plus;
template <class T>
inline constexpr FunctionKind kind_of<std::multiplies<T>> = FunctionKind::Multiplies;
template <class OnHost, class OnDevice>
inline constexpr FunctionKind kind_of<TwinLambda<OnHost, OnDevice>> = FunctionKind::Lambda;

template <class F>
concept BuiltinOperator = kind_of<F> == FunctionKind::Plus || kind_of<F> == FunctionKind::Multiplies ||
                          kind_of<F> == FunctionKind::Minimum || kind_of<F> == FunctionKind::Maximum;

// What the translator is given.
template <class F>
struct HostSide : std::type_identity<F> {};
template <class OnHost, class OnDevice>
struct HostSide<TwinLambda<OnHost, OnDevice>> : std::type_identity<OnHost> {};

template <class T>
concept HasPortableName = std::is_void_v<T> || builtin_name<T>() != nullptr || PortableStruct<T>;

template <class Parameter>
inline constexpr bool takes_portable_data = HasPortableName<typename Receiver<Parameter>::Data>;
template <class Key, class Value>
inline constexpr bool takes_portable_data<Emitter<Key, Value>> = HasPortableName<Key> && HasPortableName<Value>;

template <class T>
inline constexpr bool takes_portable_data<Appender<T>> = HasPortableName<T>;

template <class F>
const void* callee_of([[maybe_unused]] const F& function) {
  if constexpr (std::is_function_v<std::remove_pointer_t<F>>) return reinterpret_cast<const void*>(function);
  else return nullptr;
}

template <class Result, class... Parameters>
const void* callee_of(const std::function<Result(Parameters...)>& function) {
  const auto* pointer = function.template target<Result (*)(Parameters...)>();
  return pointer != nullptr ? callee_of(*pointer) : &function.target_type();
}

// A function F that is called with those parameters.
template <class F, class... Parameters>
struct Function {
  using Operand = typename OperandOf<F>::type;
  static constexpr bool on_numbers = (std::is_arithmetic_v<std::remove_cvref_t<Parameters>> && ...) &&
                                     (std::is_void_v<Operand> || std::is_arithmetic_v<Operand>);
  // On other types, std::plus calls the user's own operator+, of which nothing is known.
  static constexpr bool builtin = BuiltinOperator<F> && on_numbers;
  static constexpr bool is_standard = standard_formula<F> != nullptr && on_numbers;
  static constexpr FunctionKind kind = is_standard                         ? FunctionKind::Formula
                                       : BuiltinOperator<F> && !on_numbers ? FunctionKind::Plain
                                                                           : kind_of<F>;
  static constexpr bool on_cuda = kind != FunctionKind::Plain;

  // Its result is converted to a Result.
  template <class Result>
  static FunctionInfo info() {
    FunctionInfo info{kind};
    if constexpr (kind == FunctionKind::Portable) info.definition = F::asterism_definition();
    if constexpr (is_standard) info.formula = standard_formula<F>;
    else if constexpr (kind == FunctionKind::Formula) info.formula = F::asterism_formula;
    if constexpr ((builtin || is_standard) && !std::is_void_v<Operand>) info.operand = type_info_of<Operand>();
    info.reads_by_columns = reads_by_columns<F>;
    using Host = typename HostSide<F>::type;
    constexpr bool has_state = !std::is_empty_v<Host> && !std::is_pointer_v<Host>;
    info.may_refer_to_caller = kind == FunctionKind::Plain && has_state;
    if constexpr (needs_translation<Result>()) {
      info.key = reinterpret_cast<const void*>(&Translatable<Host, Result, std::remove_cvref_t<Parameters>...>::key);
      info.state_bytes = has_state ? sizeof(Host) : 0;
    }
    return info;
  }

  template <Device Where>
  static auto held_on(const F& function) {
    if constexpr (kind == FunctionKind::Plus || kind == FunctionKind::Multiplies) return Arithmetic<kind, Operand>{};
    else if constexpr (Where == Device::Cpu) return for_cpu(function);
    else if constexpr (kind == FunctionKind::Lambda) return function.on_device;
    else return function;
  }

private:
  // A formula or a portable text knows nothing of the operators and conversions of the user's types.
  template <class Result>
  static constexpr bool needs_translation() {
    constexpr bool has_fixed_types = kind == FunctionKind::Portable && requires { &F::operator(); };
    if constexpr (kind != FunctionKind::Identity && kind != FunctionKind::Formula && !has_fixed_types)
      return kind == FunctionKind::Plain || kind == FunctionKind::Lambda;
    else if constexpr (kind == FunctionKind::Identity &&
                       (std::is_same_v<Result, std::remove_cvref_t<Parameters>> && ...))
      return false;
    else return !(HasPortableName<Result> && ... && takes_portable_data<std::remove_cvref_t<Parameters>>);
  }

  // A small function is copied, so that what it captured can live in registers.
  static auto for_cpu(const F& function) {
    if constexpr (std::is_trivially_copy_constructible_v<F> && sizeof(F) <= 256) return function;
    else if constexpr (kind == FunctionKind::Lambda) return function.on_host();
    else return std::cref(function);
  }
};

// What a cell keeps is not passed to the function.
template <class F, class T, class... Parameters>
struct Function<F, Kept<T>, Parameters...> : Function<F, Parameters...> {};

} // namespace asterism::detail
