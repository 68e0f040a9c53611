// Makes a list of any length for each position.
#pragma once

#include <asterism/detail/steps.hpp>

namespace asterism {

// The list of position i has the items from offsets[i] up to offsets[i + 1].
template <class T>
struct Lists {
  Vector<std::size_t> offsets;
  Vector<T> items;
};

namespace detail {

// With no room, it only counts. The cursors start with that of position `first`.
ASTERISM_DETAIL_GENERIC((class T), void, append_item,
                        (T item, size_t position, size_t first, size_t room, Shared<size_t> cursors, Shared<T> items), {
                          const size_t at = cursors.data[position - first]++;
                          if (at < room) items.data[at] = item;
                        });

template <>
inline constexpr bool is_emitter<std::remove_const_t<decltype(append_item)>> = true;

ASTERISM_DETAIL_GENERIC((class Append, class List), size_t, make_list, (Append append, List list), {
  list(append);
  return 0;
});

template <class Signature>
struct AppenderOf {
  static_assert(sizeof(Signature) == 0,
                "the function's first parameter must be spelt ast::Appender<T>, and none may be auto");
};

template <class Result, class First, class... Others>
  requires requires { typename std::remove_cvref_t<First>::item_type; }
struct AppenderOf<std::function<Result(First, Others...)>> : std::remove_cvref<First> {};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F>
class FlatMapSkeleton : public WithCallOptions<FlatMapSkeleton<F>> {
  using Append = typename AppenderOf<SignatureOf<F>>::type;
  using T = typename Append::item_type;

public:
  explicit FlatMapSkeleton(F function) : WithCallOptions<FlatMapSkeleton>({}), function_(std::move(function)) {}

  template <class... Arguments>
  [[nodiscard]] Lists<T> operator()(const Arguments&... arguments) const {
    static_assert(
        takes<F, 0, Append, ParameterOf<BindingFor<Arguments>>...>(),
        "after its Appender, the function must take one parameter for each argument, and must not be mutable");
    static_assert(rank_of_inputs<Arguments...> > 0,
                  "an argument must give the shape: a container, indices() or rows()");
    check_same_shapes(skeleton, this->options_, arguments...);
    const Steps steps = Steps::near(skeleton, this->options_, arguments...);
    OwnShare own{{}, 0, shape_of_inputs(arguments...).size()};
    if (own.positions == 0) return {steps.zeros<std::size_t>(1), {}};
    const auto call_for = [&](Lists<T>& lists) {
      Call call = each_call(skeleton, steps.options(), {}, make_list,
                            closure<void(T)>(append_item, FlatIndex{}, own.first_position, lists.items.size(),
                                             shared(cursors_of(lists)), shared(lists.items)),
                            closure<void(Append)>(function_, arguments...));
      call.share = own.share;
      return call;
    };
    Lists<T> lists;
    if (is_collective()) own = take_own_share(call_for(lists));
    lists = alone([&] { return lists_of(steps, own.positions, call_for); });
    if (!is_collective()) return lists;
    const std::size_t earlier_items = sum_of_ranks(skeleton, lists.items.size()).earlier;
    alone([&] { steps.shift(flat(lists.offsets), earlier_items); });
    return {concatenated(skeleton, std::move(lists.offsets), cluster::rank() == 0 ? 0 : 1),
            concatenated(skeleton, std::move(lists.items))};
  }

private:
  static constexpr const char* skeleton = "FlatMap";

  // Each goes from a list's length to its start, and so ends at the start of the next.
  static Writable<std::size_t> cursors_of(Lists<T>& lists) {
    return lists.offsets.empty() ? flat(lists.offsets) : slice(lists.offsets, 1, lists.offsets.size() - 1);
  }

  template <class CallFor>
  static Lists<T> lists_of(const Steps& steps, std::size_t positions, const CallFor& call_for) {
    Lists<T> lists{steps.zeros<std::size_t>(positions + 1), {}};
    // A rank with no position must refuse misuse too.
    submit(call_for(lists));
    if (positions == 0) return lists;
    const auto cursors = cursors_of(lists);
    const std::size_t items = steps.fold(Identity{}, std::plus<>{}, cursors);
    if (items == 0) return lists;
    lists.items = steps.zeros<T>(items);
    steps.accumulate(cursors);
    submit(call_for(lists));
    return lists;
  }

  F function_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// FlatMap(f)(args...) gives the items that f(append, args...) appends at each position, all in order. The function runs
// twice for a position, and must append the same each time. The call waits for the number of items.
template <class F>
[[nodiscard]] detail::FlatMapSkeleton<F> FlatMap(F function) {
  return detail::FlatMapSkeleton<F>(std::move(function));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
