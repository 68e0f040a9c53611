// Sorting, and what works on sorted elements. All sorts are stable, put NaNs last, and go in row-major order.
#pragma once

#include <asterism/algorithm.hpp>
#include <asterism/detail/merge_sort.hpp>
#include <asterism/detail/sample_sort.hpp>

namespace asterism {
namespace detail {

// NOLINTBEGIN(misc-redundant-expression): only a NaN differs from itself
ASTERISM_DETAIL_GENERIC((class A, class B, class Less), bool, is_before_nans, (A a, B b, Less less),
                        { return a == a && (b != b || less(a, b)); });

ASTERISM_DETAIL_GENERIC((class T), bool, is_same_number, (T a, T b), { return a == b || (a != a && b != b); });
// NOLINTEND(misc-redundant-expression)

ASTERISM_DETAIL_GENERIC((class K, class Before), bool, has_earlier_key,
                        (size_t a, size_t b, Vec<K> keys, Before before), { return before(keys(a), keys(b)); });

// The items start with so many from before position 0.
ASTERISM_DETAIL_GENERIC((class T, class Equal), bool, is_first_of_run,
                        (size_t at, size_t earlier, Vec<T> items, Equal equal),
                        { return at + earlier == 0 || !equal(items(at + earlier - 1), items(at + earlier)); });

ASTERISM_DETAIL_GENERIC((class Needle, class T, class Before), size_t, count_before,
                        (Needle needle, Vec<T> sorted, Before before), {
                          size_t low = 0;
                          for (size_t left = sorted.size; left > 0; left /= 2)
                            low += before(sorted(low + left / 2), needle) ? left - left / 2 : 0;
                          return low;
                        });

template <class A, class B = A, class Less>
auto comparison_by(const Less& less) {
  static_assert(std::is_invocable_r_v<bool, const Less&, const A&, const B&>,
                "the elements need an operator<, or a comparison that takes two of them and is not mutable");
  if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B> && !(std::is_integral_v<A> && std::is_integral_v<B>))
    return closure<bool(A, B)>(is_before_nans, closure<bool(A, B)>(less));
  else return closure<bool(A, B)>(less);
}

// Sorts across the ranks that call together. `sort` sorts slices of the columns by `less`.
template <class Less, class Sort, class K, class... V>
void sort_columns(const Steps& steps, const Less& less, const Sort& sort, const Writable<K>& keys,
                  const Writable<V>&... values) {
  const auto precedes = [&](const K& a, const K& b) -> bool {
    if constexpr (std::is_floating_point_v<K>) return !std::isnan(a) && (std::isnan(b) || less(a, b));
    else return less(a, b);
  };
  sample_sort(steps.skeleton(), precedes, Stretches::Ties::MayBeSplit, sort, keys, values...);
}

template <class T, class Less>
concept SortsByDigits = RadixKey<T> && (std::is_same_v<Less, std::less<>> || std::is_same_v<Less, std::less<T>>);

// Whether a sort by digits can take the values along, so that it needs no order to gather them by.
template <class Keys, class... Values>
concept TravelTogether = RadixKey<ValueOf<Keys>> && sizeof...(Values) == 1 && Dense<Keys> &&
                         ((Dense<Values> && is_native_number<ValueOf<Values>>) && ...);

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class K, class... V>
void sort_by_digits_across_ranks(const Steps& steps, const Writable<K>& keys, const Writable<V>&... values) {
  sort_columns(steps, std::less<>{}, [&](const auto&... own) { sort_numbers(steps, own...); }, keys, values...);
}

// Ranks can call it together only for a sort by digits.
template <class In, class Less, class K = ValueOf<In>>
Vector<std::size_t> order_of(const Steps& steps, const In& in, [[maybe_unused]] const Less& less) {
  const std::size_t size = shape_of_inputs(in).size();
  auto order = steps.made<std::size_t>(size, Identity{}, indices(size));
  if constexpr (SortsByDigits<K, Less>) {
    Vector<K> keys = steps.copy_of(in);
    sort_by_digits_across_ranks(steps, flat(keys), flat(order));
  } else {
    const auto keys = steps.in_memory(in);
    merge_sort(steps, flat(order),
               closure<bool(std::size_t, std::size_t)>(has_earlier_key, whole(keys), comparison_by<K>(less)));
  }
  return order;
}

// All are read before any is written, since they may overlap.
template <class... Columns>
void put_in_order(const Steps& steps, const Vector<std::size_t>& order, Columns&... columns) {
  [&](const auto&... ordered) {
    (steps.copy_into(columns, ordered), ...);
  }(steps.gathered(order, steps.in_memory(columns))...);
}

// An order would point into the stretches of other ranks, so the columns themselves travel.
template <class Less, class K, class... V>
void sort_together(const Steps& steps, const Less& less, Vector<K>& keys, Vector<V>&... values) {
  const auto sort_own = [&](auto own_keys, auto... own_values) {
    put_in_order(steps, order_of(steps, own_keys, less), own_keys, own_values...);
  };
  sort_columns(steps, less, sort_own, flat(keys), flat(values)...);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

namespace qualified {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// Of a container or a part, in place.
template <detail::ContainerOrPart Out, class Less = std::less<>>
void sort(Out&& elements, [[maybe_unused]] const Less& less = {}) {
  using T = detail::ElementOf<Out>;
  const auto steps = detail::Steps::near("sort", {}, elements);
  steps.change_in_place(elements, [&](const detail::Writable<T>& all) {
    if constexpr (detail::SortsByDigits<T, Less>) detail::sort_by_digits_across_ranks(steps, all);
    else
      detail::sort_columns(
          steps, less, [&](const auto& own) { detail::merge_sort(steps, own, detail::comparison_by<T>(less)); }, all);
  });
}

// The flat indices of the elements, in the order in which sort() would put them.
template <class In, class Less = std::less<>>
[[nodiscard]] auto argsort(const In& in, const Less& less = {}) {
  const auto steps = detail::Steps::near("argsort", {}, in);
  if constexpr (!detail::SortsByDigits<detail::ValueOf<In>, Less>) {
    if (detail::is_collective()) {
      auto keys = steps.copy_of(in);
      auto order = steps.template made<std::size_t>(keys.size(), detail::Identity{}, indices(keys.size()));
      detail::sort_together(steps, less, keys, order);
      return order;
    }
  }
  return detail::order_of(steps, in, less);
}

// Sorts the keys, and moves the elements of each further container as its keys move.
template <detail::ContainerOrPart Keys, class... Values>
void sort_by_key(Keys&& keys, Values&&... values) {
  static_assert(
      (detail::is_output<std::remove_reference_t<Keys>> && ... && detail::is_output<std::remove_reference_t<Values>>),
      "sort_by_key() takes containers that are not const, or parts of them");
  const auto steps = detail::Steps::near("sort_by_key", {}, keys, values...);
  detail::check_same_shapes("sort_by_key", {}, keys, values...);
  if constexpr (detail::TravelTogether<std::remove_cvref_t<Keys>, std::remove_cvref_t<Values>...>) {
    if (((selection_of(values).storage() != selection_of(keys).storage()) && ...))
      return detail::sort_by_digits_across_ranks(
          steps, flat(keys), detail::viewed_as<detail::UnsignedLike<detail::ValueOf<Values>>>(values)...);
  }
  if (!detail::is_collective())
    return detail::put_in_order(steps, detail::order_of(steps, keys, std::less<>{}), keys, values...);
  // Copies, since the columns may overlap.
  [&](auto sorted_keys, auto... sorted_values) {
    detail::sort_together(steps, std::less<>{}, sorted_keys, sorted_values...);
    steps.copy_into(keys, sorted_keys);
    (steps.copy_into(values, sorted_values), ...);
  }(steps.copy_of(keys), steps.copy_of(values)...);
}

// The first of each run of equal elements. NaNs count as equal. It waits for their number.
template <class In, class T = detail::ValueOf<In>>
[[nodiscard]] Vector<T> unique(const In& in) {
  const auto steps = detail::Steps::near("unique", {}, in);
  const auto all = steps.in_memory(in);
  const auto equal = [] {
    if constexpr (std::is_floating_point_v<T>) return detail::closure<bool(T, T)>(detail::is_same_number);
    else return detail::closure<bool(T, T)>(std::equal_to<>{});
  }();
  const detail::Stretches stretches("unique", selection_of(all));
  stretches.bring(selection_of(all), 1);
  return detail::concatenated("unique", detail::alone([&] {
                                const auto places =
                                    detail::places_where(steps, stretches.count(), detail::is_first_of_run,
                                                         stretches.before(1), whole(stretches.own(all, 1)), equal);
                                return steps.gathered(places, stretches.own(all));
                              }));
}

// For each needle, the number of sorted elements that come before it.
template <detail::ContainerOrPart Out, class Sorted, class Needles, class Less = std::less<>>
void lower_bound(Out&& out, const Sorted& sorted, const Needles& needles, const Less& less = {}) {
  const auto all = detail::Steps::near("lower_bound", {}, sorted).in_memory(sorted);
  detail::submit_map("lower_bound", {}, detail::count_before, out, needles, whole(all),
                     detail::comparison_by<detail::ValueOf<Sorted>, detail::ValueOf<Needles>>(less));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace qualified
} // namespace asterism
