// Folds by key: of keys and values that are given, or of the pairs that a function emits.
#pragma once

#include <asterism/algorithm.hpp>
#include <asterism/detail/deposit.hpp>
#include <asterism/detail/grouping.hpp>

namespace asterism {
namespace detail {

ASTERISM_DETAIL_GENERIC((class Put, class K, class V), size_t, put_pair,
                        (Shared<size_t> tally, Put put, K key, V value), {
                          if (peek(tally.data + trouble_place) == 0) put(key, value);
                          return peek(tally.data + trouble_place);
                        });

// A value takes the Emitter's type before that of the totals.
ASTERISM_DETAIL_GENERIC((class K, class Emitted, class Put), void, take_pair, (K key, Emitted value, Put put),
                        { put(key, value); });

template <>
inline constexpr bool is_emitter<std::remove_const_t<decltype(take_pair)>> = true;

ASTERISM_DETAIL_GENERIC((class Take, class Emit), size_t, emit_pairs, (Shared<size_t> tally, Take take, Emit emit), {
  if (peek(tally.data + trouble_place) == 0) emit(take);
  return peek(tally.data + trouble_place);
});

ASTERISM_DETAIL_GENERIC((class Take, class K, class V), size_t, pass_pair, (Take take, K key, V value), {
  take(key, value);
  return 0;
});

ASTERISM_DETAIL_GENERIC((class Take, class Emit), size_t, pass_pairs, (Take take, Emit emit), {
  emit(take);
  return 0;
});

template <class Signature>
struct EmitterOf {
  static_assert(sizeof(Signature) == 0,
                "the function's first parameter must be spelt ast::Emitter<Key, Value>, and none may be auto");
};

template <class Result, class First, class... Others>
  requires requires { typename std::remove_cvref_t<First>::mapped_type; }
struct EmitterOf<std::function<Result(First, Others...)>> : std::remove_cvref<First> {};

template <class Op, class V>
using TotalOf = std::remove_cvref_t<std::invoke_result_t<const Op&, const V&, const V&>>;

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Makes the calls that hand each pair to a closure. Without an Emitter, the arguments are the keys and the values.
template <class Emit, class... Arguments>
class PairSource {
  static_assert(!BindingList<BindingFor<Arguments>...>::has_regions, "a fold by key takes no regions: pass whole()");
  static_assert(rank_of_inputs<Arguments...> > 0, "an argument must give the shape: a container, indices() or rows()");

public:
  static constexpr bool one_for_each_position = std::is_void_v<Emit>;
  static constexpr const char* skeleton = one_for_each_position ? "ReduceByKey" : "MapReduceByKey";

  explicit PairSource(const Arguments&... arguments) : arguments_(arguments...) {}

  // A key outside an output of that size then fails the call.
  void bound_keys(const CallOptions& options, std::size_t size) {
    on_error_ = [name = options.name, size](std::size_t /*trouble*/) {
      refuse(skeleton, {name, {}, {}}, "a key lies outside the output's " + std::to_string(size) + " elements");
    };
    if (size == 0 && one_for_each_position && weight() > 0) on_error_(1);
  }

  [[nodiscard]] std::size_t weight() const {
    std::size_t most = 0;
    for (const Argument& argument : std::apply(describe_inputs<Arguments...>, arguments_))
      most = std::max(most, argument.shape.size());
    return most;
  }

  template <class Summed = void, class Tally, class Put>
  [[nodiscard]] Call call(const CallOptions& options, const Tally& tally, const Put& put) const {
    if constexpr (one_for_each_position)
      return each_call<Summed>(skeleton, options, on_error_, put_pair, tally, put, once(std::get<0>(arguments_)),
                               once(std::get<1>(arguments_)));
    else
      return each_call<Summed>(skeleton, options, on_error_, emit_pairs, tally,
                               closure<void(typename Emit::key_type, typename Emit::mapped_type)>(take_pair, put),
                               std::get<0>(arguments_));
  }

  // Gives make(function, arguments...) for a call that hands each pair to `emitter`, before those operands.
  template <class Make, class Emitter, class... Operands>
  [[nodiscard]] Call with_emitter(const Make& make, const Emitter& emitter, const Operands&... operands) const {
    if constexpr (one_for_each_position)
      return make(pass_pair, closure<void(ValueOf<Arguments>...)>(emitter, operands...), once(std::get<0>(arguments_)),
                  once(std::get<1>(arguments_)));
    else
      return make(pass_pairs, closure<void(typename Emit::key_type, typename Emit::mapped_type)>(emitter, operands...),
                  std::get<0>(arguments_));
  }

  [[nodiscard]] std::size_t positions() const { return std::apply(shape_of_inputs<Arguments...>, arguments_).size(); }
  [[nodiscard]] const ErrorHandler& on_error() const { return on_error_; }

private:
  std::tuple<const Arguments&...> arguments_;
  ErrorHandler on_error_;
};

// So that an error counts the arguments as the user does.
template <class... Arguments>
void check_pair_inputs(const char* skeleton, const CallOptions& options, const Arguments&... arguments) {
  if (options.unordered && options.reproducible)
    refuse(skeleton, options, "it cannot be both unordered() and reproducible()");
  std::vector<ArgumentType> types;
  BindingList<BindingFor<Arguments>...>::add_types(types);
  if (std::ranges::count(types, ArgumentKind::Offsets, &ArgumentType::kind) > 0)
    refuse(skeleton, options, "it does not take a sparse matrix's rows(); pass its columns() and values");
  check_same_shapes(skeleton, options, arguments...);
}

inline CallOptions made_unordered(CallOptions options) {
  options.commutative = options.unordered = true;
  return options;
}

template <bool Unordered, class K, class Out, class Pairs, class Op>
void fold_into(const CallOptions& options, Out& dense, Pairs& pairs, const Op& op) {
  using T = ElementOf<Out>;
  static_assert(std::is_integral_v<K>, "into() needs integer keys");
  pairs.bound_keys(options, dense.size());
  if constexpr (!Dense<std::remove_const_t<Out>>)
    Steps::near(Pairs::skeleton, options, dense).change_in_place(dense, [&](auto copy) {
      fold_into<Unordered, K>(options, copy, pairs, op);
    });
  else if constexpr (Unordered && is_native_number<T> &&
                     (std::is_same_v<Op, std::plus<>> || std::is_same_v<Op, std::plus<T>>))
    deposit(options, flat(dense), pairs);
  else Grouping<K, T, Pairs, Op>(options, pairs, op).into(dense);
}

// An unordered sum takes other kernels, which only the calls that ask for one should have to compile.
template <class Op, bool Unordered = false>
class ReduceByKeySkeleton : public WithFoldOptions<ReduceByKeySkeleton<Op, Unordered>> {
public:
  explicit ReduceByKeySkeleton(Op op, const CallOptions& options = {})
      : WithFoldOptions<ReduceByKeySkeleton>(options), op_(std::move(op)) {}

  // Lets the values meet in any order, so that rounding may vary between runs.
  [[nodiscard]] auto unordered() const { return ReduceByKeySkeleton<Op, true>(op_, made_unordered(this->options_)); }

  template <class Keys, class Values>
  [[nodiscard]] auto operator()(const Keys& keys, const Values& values) const {
    using K = ValueOf<Keys>;
    check_pair_inputs("ReduceByKey", this->options_, keys, values);
    const Pairs<Keys, Values> pairs(keys, values);
    Grouping<K, TotalOf<Op, ValueOf<Values>>, Pairs<Keys, Values>, Op> grouping(this->options_, pairs, op_);
    return grouping.totals(
        [&](const Steps& steps, bool has_all) { return grouping.start_for(steps, has_all, keys, values); });
  }

  // Folds each value into dense[key], and does not wait for the result.
  template <class Out, class Keys, class Values>
  void into(Out&& dense, const Keys& keys, const Values& values) const {
    check_pair_inputs("ReduceByKey", this->options_, keys, values);
    Pairs<Keys, Values> pairs(keys, values);
    fold_into<Unordered, ValueOf<Keys>>(this->options_, dense, pairs, op_);
  }

private:
  template <class Keys, class Values>
  using Pairs = PairSource<void, Keys, Values>;

  Op op_;
};

template <class F, class Op, bool Unordered = false>
class MapReduceByKeySkeleton : public WithFoldOptions<MapReduceByKeySkeleton<F, Op, Unordered>> {
  using Emit = typename EmitterOf<SignatureOf<F>>::type;
  using K = typename Emit::key_type;

public:
  MapReduceByKeySkeleton(F function, Op op, const CallOptions& options = {})
      : WithFoldOptions<MapReduceByKeySkeleton>(options), function_(std::move(function)), op_(std::move(op)) {}

  [[nodiscard]] MapReduceByKeySkeleton<F, Op, true> unordered() const {
    return {function_, op_, made_unordered(this->options_)};
  }

  template <class... Arguments>
  [[nodiscard]] auto operator()(const Arguments&... arguments) const {
    const auto emit = emitting(arguments...);
    const Pairs<decltype(emit)> pairs(emit);
    Grouping<K, TotalOf<Op, typename Emit::mapped_type>, Pairs<decltype(emit)>, Op> grouping(this->options_, pairs,
                                                                                             op_);
    // If integer keys prove not to be small, that shows at once.
    return grouping.totals([&](const Steps& /*steps*/, bool /*has_all*/) {
      return std::is_integral_v<K> ? KeyRange{0, 1024, 0, 0} : grouping.first_hash_table();
    });
  }

  template <class Out, class... Arguments>
  void into(Out&& dense, const Arguments&... arguments) const {
    const auto emit = emitting(arguments...);
    Pairs<decltype(emit)> pairs(emit);
    fold_into<Unordered, K>(this->options_, dense, pairs, op_);
  }

private:
  template <class Emitting>
  using Pairs = PairSource<Emit, std::remove_const_t<Emitting>>;

  template <class... Arguments>
  [[nodiscard]] auto emitting(const Arguments&... arguments) const {
    static_assert(takes<F, 0, Emit, ParameterOf<BindingFor<Arguments>>...>(),
                  "after its Emitter, the function must take one parameter for each argument, and must not be mutable");
    check_pair_inputs("MapReduceByKey", this->options_, arguments...);
    return closure<void(Emit)>(function_, arguments...);
  }

  F function_;
  Op op_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// ReduceByKey(op)(keys, values) gives each distinct key, in rising order, and the fold of its values.
// `op` must be associative. It sees real operands only, in order unless it is marked or known to be commutative.
template <class Op>
[[nodiscard]] detail::ReduceByKeySkeleton<Op> ReduceByKey(Op op) {
  return detail::ReduceByKeySkeleton<Op>(std::move(op));
}

// MapReduceByKey(f, op)(args...) does the same with the pairs that f(emit, args...) emits at each position.
// The function may run several times for a position, and must emit the same each time.
template <class F, class Op>
[[nodiscard]] detail::MapReduceByKeySkeleton<F, Op> MapReduceByKey(F function, Op op) {
  return {std::move(function), std::move(op)};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
