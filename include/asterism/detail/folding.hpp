// What a fold means, and the calls that carry out each of its forms. A form whose lines are long and few takes several
// stages, each over the partial results of the one before.
#pragma once

#include <asterism/detail/lines_body.hpp>
#include <asterism/detail/map_body.hpp>
#include <asterism/detail/options.hpp>
#include <asterism/detail/reduce_body.hpp>
#include <asterism/detail/sparse_pattern.hpp>

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F, class Op, class Start, class... Arguments>
struct Accumulator {
  static_assert(takes<F, 1, ParameterOf<BindingFor<Arguments>>...>(),
                "the function must take one parameter for each argument, in order, and must not be mutable");
  using Element = std::remove_cvref_t<std::invoke_result_t<const F&, ParameterOf<BindingFor<Arguments>>...>>;
  using Left = std::conditional_t<std::is_same_v<Start, Unset>, Element, Start>;
  static_assert(std::is_invocable_v<const Op&, const Left&, const Element&>,
                "the operator must take two elements, or the start value and an element");
  using type = std::remove_cvref_t<std::invoke_result_t<const Op&, const Left&, const Element&>>;
  static_assert(std::is_constructible_v<type, Element> && std::is_invocable_v<const Op&, const type&, const type&>,
                "the operator must also join two of its own results, and an element must convert to one");
};

template <class... Arguments>
inline constexpr int rank_of_inputs = BindingList<BindingFor<Arguments>...>::call_rank;

template <class... Arguments>
Shape shape_of_described(std::span<const Argument> inputs) {
  static const auto* const types = [] {
    auto* const made = new std::vector<ArgumentType>;
    BindingList<BindingFor<Arguments>...>::add_types(*made);
    return made;
  }();
  return shape_without_output(*types, inputs);
}

template <class... Arguments>
Shape shape_of_inputs(const Arguments&... arguments) {
  return shape_of_described<Arguments...>(describe_inputs(arguments...));
}

template <class T, class Op>
class Folding {
public:
  template <class Start>
  Folding(const char* skeleton, const CallOptions& options, const Op& op, [[maybe_unused]] const Start& start)
      : skeleton_(skeleton), options_(&options), joiner_(joiner<T>(op, options)) {
    if constexpr (!std::is_same_v<Start, Unset>) start_.emplace(static_cast<T>(start));
  }

  template <class F, class... Arguments>
  [[nodiscard]] T value(const F& function, const Arguments&... arguments) const {
    using Applied = Application<T, rank_of_inputs<Arguments...>, F, BindingFor<Arguments>...>;
    const auto body = make_recycled<ReduceBody<Applied, Op>>(Applied(function), joiner_);
    Call call = make_call(skeleton_, *options_, body, describe_inputs(arguments...));
    call.waits = true;
    submit(std::move(call));
    std::optional<T> total = body->total(start_);
    return total ? std::move(*total) : of_nothing();
  }

  template <class Out, class F, class... Arguments>
  void into(Out& out, const F& function, const Arguments&... arguments) const {
    ArgumentList all = describe_all(out, arguments...);
    const std::span inputs = std::span(all).subspan(OutputFor<Out>::entries);
    const Shape shape = shape_of_described<Arguments...>(inputs);
    check_fold_output(skeleton_, *options_, std::span(all).first(OutputFor<Out>::entries), {1, {1}}, shape);
    if (shape.size() == 0) return fill(out);
    const std::size_t length = first_run_length(shape.size(), *options_, inputs);
    constexpr int rank = rank_of_inputs<Arguments...>;
    if (length >= shape.size())
      return submit_described<Walk::Runs, false, rank, Out, Arguments...>(start_, shape.size(), function,
                                                                          std::move(all));
    Partials<1> partials({divide_up(shape.size(), length)});
    submit_lines<Walk::Runs, false, rank>(partials, {}, length, function, arguments...);
    into(out, Identity{}, partials);
  }

  // One result for each index of the axis that `Way` does not walk.
  template <Walk Way, bool Pairs, class Out, class F, class... Arguments>
  void lines(Out& out, const F& function, const Arguments&... arguments) const {
    static_assert(OutputFor<Out>::rank == 1, "the output of a fold by rows or columns is a vector");
    const Shape shape = shape_of_inputs(arguments...);
    const std::size_t length = shape.extent[Way == Walk::Rows ? 1 : 0];
    const std::size_t count = shape.extent[Way == Walk::Rows ? 0 : 1];
    check_fold_output(skeleton_, *options_, describe_all(out), {1, {count}}, shape);
    if (length == 0 && count > 0) return fill(out);
    if constexpr (Way == Walk::Cols && !Pairs) {
      if (length > line_block && count > 0) {
        Partials<2> partials({divide_up(length, band_rows), count});
        auto all = flat(partials);
        submit_lines<Way, false, 2>(all, {}, band_rows, function, arguments...);
        return lines<Way, false>(out, Identity{}, partials);
      }
    }
    submit_lines<Way, Pairs, 2>(out, start_, length, function, arguments...);
  }

  template <class Out, class F, class... Arguments>
  void sparse_rows(Out& out, const SparsePattern& pattern, const F& function, const Arguments&... arguments) const {
    check_same_places(arguments...);
    std::optional<T> start;
    if (start_ || pattern.table->has_empty_row()) start.emplace(of_nothing("a row"));
    fold_sparse_rows(skeleton_, *options_, joiner_.op, start, out, pattern, all_entries(), function, arguments...);
  }

  template <Walk Way, bool Pairs, int Rank, class Out, class F, class... Arguments>
  void submit_lines(Out& out, const std::optional<T>& start, std::size_t length, const F& function,
                    const Arguments&... arguments) const {
    submit_described<Way, Pairs, Rank, Out, Arguments...>(start, length, function, describe_all(out, arguments...));
  }

private:
  template <Walk Way, bool Pairs, int Rank, class Out, class... Arguments>
  void submit_described(const std::optional<T>& start, std::size_t length, const auto& function,
                        ArgumentList all) const {
    static_assert(std::is_trivially_copyable_v<T>, "the accumulator of this fold must be trivially copyable");
    static_assert(std::is_convertible_v<T, typename OutputFor<Out>::template Result<T>>,
                  "the operator's result must convert to the output's elements");
    using Applied = Application<T, Rank, std::remove_cvref_t<decltype(function)>, BindingFor<Arguments>...>;
    using Typed = LinesBody<Way, Pairs, OutputFor<Out>, Applied, Op>;
    Call call =
        make_call(skeleton_, *options_, make_recycled<Typed>(Applied(function), joiner_, start), std::move(all));
    call.line_length = length;
    submit(std::move(call));
  }

  // Columns are first folded in bands of this many rows, which tasks can share out. The bits of a reproducible result
  // depend on it.
  static constexpr std::size_t band_rows = 64;

  template <int Rank>
  using Partials = Temporary<T, Rank>;

  [[nodiscard]] T of_nothing([[maybe_unused]] const std::string& what = "the input") const {
    if (start_) return *start_;
    if constexpr (kind_of<Op> == FunctionKind::Plus && std::is_default_constructible_v<T>) return T();
    else if constexpr (kind_of<Op> == FunctionKind::Multiplies && std::is_convertible_v<int, T>) return T(1);
    else refuse(skeleton_, *options_, what + " is empty and the operator has no known identity; give a .start()");
  }

  template <class Out>
  void fill(Out& out) const {
    submit_map(skeleton_, *options_, Identity{}, out, of_nothing());
  }

  const char* skeleton_;
  const CallOptions* options_;
  Joiner<T, Op> joiner_;
  std::optional<T> start_;
};

template <class F, class Op, class Start, class... Arguments>
using FoldingFor = Folding<typename Accumulator<F, Op, Start, Arguments...>::type, Op>;

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
