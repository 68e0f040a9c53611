#pragma once

#include <asterism/detail/folding.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// A reproducible value takes other kernels, which only the calls that ask for one should have to compile.
template <class F, class Op, class Start = Unset, bool Reproducible = false>
class MapReduceSkeleton : public WithFoldOptions<MapReduceSkeleton<F, Op, Start, Reproducible>> {
public:
  MapReduceSkeleton(F function, Op op, const CallOptions& options, Start start)
      : WithFoldOptions<MapReduceSkeleton>(options), function_(std::move(function)), op_(std::move(op)),
        start_(std::move(start)) {}

  // Counts once for each result, on the left. The accumulator then has the type of op(start, element).
  template <class Value>
  [[nodiscard]] MapReduceSkeleton<F, Op, Value, Reproducible> start(Value value) const {
    return {function_, op_, this->options_, std::move(value)};
  }

  [[nodiscard]] MapReduceSkeleton<F, Op, Start, true> reproducible() const {
    return {function_, op_, made_reproducible(this->options_), start_};
  }

  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const {
    if constexpr (Reproducible) {
      using T = typename Accumulator<F, Op, Start, Arguments...>::type;
      Scalar<T> total(all_zero<T>());
      into(total, arguments...);
      return total.get();
    } else {
      return folding<Arguments...>().value(function_, arguments...);
    }
  }

  // These three return at once.
  template <class Out, class... Arguments>
  void into(Out&& out, const Arguments&... arguments) const {
    folding<Arguments...>().into(out, function_, arguments...);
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
  static constexpr bool is_plain_reduce = std::is_same_v<F, Identity>;

  template <class... Arguments>
  [[nodiscard]] auto folding() const {
    static_assert(!is_plain_reduce || sizeof...(Arguments) == 1, "Reduce takes one input; MapReduce takes several");
    static_assert(rank_of_inputs<Arguments...> > 0,
                  "an argument must give the shape: a container, indices(), rows(), cols() or a region");
    return FoldingFor<F, Op, Start, Arguments...>(is_plain_reduce ? "Reduce" : "MapReduce", this->options_, op_,
                                                  start_);
  }

  template <Walk Way, class Out, Sparse First, class... Arguments>
  void lines(Out& out, const First& matrix, const Arguments&... arguments) const {
    static_assert(Way == Walk::Rows, "to fold a sparse matrix's columns, fold the rows of its transpose()");
    folding<First, Arguments...>().sparse_rows(out, pattern_of(matrix), function_, matrix, arguments...);
  }

  template <Walk Way, class Out, class... Arguments>
  void lines(Out& out, const Arguments&... arguments) const {
    static_assert(rank_of_inputs<Arguments...> == 2, "rows() and cols() fold a matrix");
    folding<Arguments...>().template lines<Way, false>(out, function_, arguments...);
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
