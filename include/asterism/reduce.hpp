#pragma once

#include <asterism/map_reduce.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class RowOp, class Op, class Start = Unset, Walk First = Walk::Rows>
class TwoOperatorSkeleton : public WithFoldOptions<TwoOperatorSkeleton<RowOp, Op, Start, First>> {
public:
  TwoOperatorSkeleton(RowOp row_op, Op op, const CallOptions& options, Start start)
      : WithFoldOptions<TwoOperatorSkeleton>(options), row_op_(std::move(row_op)), op_(std::move(op)),
        start_(std::move(start)) {}

  // Counts once, on the left of the rows' results.
  template <class Value>
  [[nodiscard]] TwoOperatorSkeleton<RowOp, Op, Value, First> start(Value value) const {
    return {row_op_, op_, this->options_, std::move(value)};
  }

  // The first operator then folds each column.
  [[nodiscard]] TwoOperatorSkeleton<RowOp, Op, Start, Walk::Cols> by_cols() const {
    return {row_op_, op_, this->options_, start_};
  }

  template <class In>
  auto operator()(const In& matrix) const {
    using T = typename Accumulator<Identity, Op, Start, OfLines<In>>::type;
    Scalar<T> total(all_zero<T>());
    into(total, matrix);
    return total.get();
  }

  template <class Out, class In>
  void into(Out&& out, const In& matrix) const {
    OfLines<In> of_lines({shape_of_inputs(matrix).extent[First == Walk::Rows ? 0 : 1]});
    const MapReduceSkeleton<Identity, RowOp> first({}, row_op_, this->options_, {});
    if constexpr (First == Walk::Rows) first.rows(of_lines, matrix);
    else first.cols(of_lines, matrix);
    MapReduceSkeleton<Identity, Op, Start>({}, op_, this->options_, start_).into(out, of_lines);
  }

private:
  template <class In>
  using OfLines = Temporary<typename Accumulator<Identity, RowOp, Unset, In>::type, 1>;

  RowOp row_op_;
  Op op_;
  Start start_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Reduce(op)(in) folds the elements of `in`, in row-major order, under the rules and options of MapReduce.
template <class Op>
[[nodiscard]] detail::MapReduceSkeleton<detail::Identity, Op> Reduce(Op op) {
  return MapReduce(detail::Identity{}, std::move(op));
}

// Reduce(row_op, op)(matrix) folds each row with `row_op`, and then those results with `op`.
template <class RowOp, class Op>
[[nodiscard]] detail::TwoOperatorSkeleton<RowOp, Op> Reduce(RowOp row_op, Op op) {
  return {std::move(row_op), std::move(op), {}, {}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
