#pragma once

#include <asterism/detail/bodies.hpp>
#include <asterism/detail/options.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F, class Op, class Start = Unset>
class MapReduceSkeleton : public WithCallOptions<MapReduceSkeleton<F, Op, Start>> {
public:
  MapReduceSkeleton(F function, Op op, const CallOptions& options, Start start)
      : WithCallOptions<MapReduceSkeleton>(options), function_(std::move(function)), op_(std::move(op)),
        start_(std::move(start)) {}

  // Counts once, on the left. The result then has the type of op(start, element).
  template <class Value>
  [[nodiscard]] MapReduceSkeleton<F, Op, Value> start(Value value) const {
    return {function_, op_, this->options_, std::move(value)};
  }

  // Allows the operands to be taken in any order, which is faster.
  [[nodiscard]] MapReduceSkeleton commutative() const {
    return this->changed([](CallOptions& options) { options.commutative = true; });
  }

  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const {
    static_assert(!is_plain_reduce || sizeof...(Arguments) == 1, "Reduce takes one input; MapReduce takes several");
    static_assert(rank_without_output<BindingFor<Arguments>...>() > 0,
                  "an argument must give the shape: a container, indices(), rows() or a region");
    static_assert(std::is_invocable_v<const F&, ParameterOf<BindingFor<Arguments>>...>,
                  "the function must take one parameter for each argument, in order, and must not be mutable");
    using Element = std::remove_cvref_t<std::invoke_result_t<const F&, ParameterOf<BindingFor<Arguments>>...>>;
    using Left = std::conditional_t<std::is_same_v<Start, Unset>, Element, Start>;
    static_assert(std::is_invocable_v<const Op&, const Left&, const Element&>,
                  "the operator must take two elements, or the start value and an element");
    using T = std::remove_cvref_t<std::invoke_result_t<const Op&, const Left&, const Element&>>;
    static_assert(std::is_constructible_v<T, Element> && std::is_invocable_v<const Op&, const T&, const T&>,
                  "the operator must also join two of its own results, and an element must convert to one");
    return fold<T>(arguments...);
  }

private:
  static constexpr bool is_plain_reduce = std::is_same_v<F, Identity>;
  static constexpr const char* skeleton = is_plain_reduce ? "Reduce" : "MapReduce";

  template <class T, class... Arguments>
  [[nodiscard]] T fold(const Arguments&... arguments) const {
    using Applied = Application<T, rank_without_output<BindingFor<Arguments>...>(), F, BindingFor<Arguments>...>;
    using Folding = ReduceBody<Applied, Op>;
    CallOptions options = this->options_;
    options.commutative |= Folding::OpTraits::builtin;
    const auto body = std::make_shared<Folding>(Applied(function_), op_, options.commutative);
    submit({skeleton,
            Folding::recipe(),
            body,
            std::move(options),
            {},
            {BindingFor<Arguments>::describe(arguments)...},
            true});
    std::optional<T> start;
    if constexpr (!std::is_same_v<Start, Unset>) start.emplace(static_cast<T>(start_));
    if (std::optional<T> total = body->total(std::move(start))) return std::move(*total);
    if constexpr (kind_of<Op> == FunctionKind::Plus && std::is_default_constructible_v<T>) return T();
    else if constexpr (kind_of<Op> == FunctionKind::Multiplies && std::is_convertible_v<int, T>) return T(1);
    else refuse(skeleton, this->options_, "the input is empty and the operator has no known identity; give a .start()");
  }

  F function_;
  Op op_;
  Start start_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// MapReduce(f, op)(args...) folds f of the arguments at each position, and waits for that value only.
// `op` must be associative. It sees real operands only, in order unless it is marked or known to be commutative.
template <class F, class Op>
[[nodiscard]] detail::MapReduceSkeleton<F, Op> MapReduce(F function, Op op) {
  return {std::move(function), std::move(op), {}, {}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
