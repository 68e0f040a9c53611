#pragma once

#include <asterism/detail/folding.hpp>
#include <asterism/detail/side.hpp>
#include <asterism/lazy.hpp>

namespace asterism {
namespace detail {

template <class... Arguments>
struct Zip {
  std::tuple<Held<Arguments>...> arguments;
};

template <class... Arguments>
struct Binding<Zip<Arguments...>> {
  static_assert(sizeof...(Arguments) == 0, "zip() is for a side of MapPairs; elsewhere, pass its arguments one by one");
};

template <int Axis, class A>
std::tuple<Side<Axis, A>> sides_of(const A& argument) {
  return {{&argument}};
}

template <int Axis, class... Arguments>
auto sides_of(const Zip<Arguments...>& zip) {
  return std::apply([](const auto&... arguments) { return std::tuple_cat(sides_of<Axis>(arguments)...); },
                    zip.arguments);
}

template <class Vertical, class Horizontal, class Use>
void with_sides(const Vertical& vertical, const Horizontal& horizontal, const Use& use) {
  std::apply(use, std::tuple_cat(sides_of<0>(vertical), sides_of<1>(horizontal)));
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F>
class MapPairsSkeleton : public WithCallOptions<MapPairsSkeleton<F>> {
public:
  explicit MapPairsSkeleton(F function) : WithCallOptions<MapPairsSkeleton>({}), function_(std::move(function)) {}

  template <class Out, class Vertical, class Horizontal, class... Arguments>
  void operator()(Out&& out, const Vertical& vertical, const Horizontal& horizontal,
                  const Arguments&... arguments) const {
    static_assert(OutputFor<Out>::rank == 2, "the output of MapPairs is a matrix");
    with_sides(vertical, horizontal, [&](const auto&... sides) {
      submit_map("MapPairs", this->options_, function_, out, sides..., arguments...);
    });
  }

private:
  F function_;
};

template <class F, class Op, class Start = Unset>
class MapPairsReduceSkeleton : public WithFoldOptions<MapPairsReduceSkeleton<F, Op, Start>> {
public:
  MapPairsReduceSkeleton(F function, Op op, const CallOptions& options, Start start)
      : WithFoldOptions<MapPairsReduceSkeleton>(options), function_(std::move(function)), op_(std::move(op)),
        start_(std::move(start)) {}

  // Counts once for each result, on the left.
  template <class Value>
  [[nodiscard]] MapPairsReduceSkeleton<F, Op, Value> start(Value value) const {
    return {function_, op_, this->options_, std::move(value)};
  }

  template <class Out, class... Arguments>
  void operator()(Out&& out, const Arguments&... arguments) const {
    lines<Walk::Rows>(out, arguments...);
  }

  template <class Out, class... Arguments>
  void rows(Out&& out, const Arguments&... arguments) const {
    lines<Walk::Rows>(out, arguments...);
  }

  template <class Out, class... Arguments>
  void cols(Out&& out, const Arguments&... arguments) const {
    lines<Walk::Cols>(out, arguments...);
  }

private:
  template <Walk Way, class Out, class Vertical, class Horizontal, class... Arguments>
  void lines(Out& out, const Vertical& vertical, const Horizontal& horizontal, const Arguments&... arguments) const {
    with_sides(vertical, horizontal,
               [&](const auto&... sides) { this->template fold<Way>(out, sides..., arguments...); });
  }

  template <Walk Way, class Out, class... Arguments>
  void fold(Out& out, const Arguments&... arguments) const {
    FoldingFor<F, Op, Start, Arguments...>("MapPairsReduce", this->options_, op_, start_)
        .template lines<Way, true>(out, function_, arguments...);
  }

  F function_;
  Op op_;
  Start start_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

// Several vectors of one size as one side of a pair. The function gets one parameter for each.
template <class... Arguments>
  requires(sizeof...(Arguments) > 0)
[[nodiscard]] detail::Zip<std::decay_t<Arguments>...> zip(const Arguments&... arguments) {
  return {{arguments...}};
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

// MapPairs(f)(out, vertical, horizontal, args...) sets out(i, j) to f(vertical[i], horizontal[j], args...).
template <class F>
[[nodiscard]] detail::MapPairsSkeleton<F> MapPairs(F function) {
  return detail::MapPairsSkeleton<F>(std::move(function));
}

// MapPairsReduce(f, op)(out, vertical, horizontal, args...) folds each row of that matrix, which is never stored.
// .cols() folds each column. `op` must be associative. It sees real operands only, in order.
template <class F, class Op>
[[nodiscard]] detail::MapPairsReduceSkeleton<F, Op> MapPairsReduce(F function, Op op) {
  return {std::move(function), std::move(op), {}, {}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
