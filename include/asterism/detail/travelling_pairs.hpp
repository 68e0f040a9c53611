// For a fold by key in which ranks trade their pairs rather than tables. Each rank gets the values of one range of
// keys, in the order of their positions, and folds them as one process would. All ranks call each function that trades
// or finds borders, and each of the last three.
#pragma once

#include <asterism/detail/key_table.hpp>
#include <asterism/detail/merged_totals.hpp>

namespace asterism::detail {

// Each key with the bytes of its values.
template <class Key>
using KeyRuns = KeyList<Key, std::span<const std::byte>>;

// The numbers rise. The runs point into `values`.
template <class V>
KeyRuns<std::uint64_t> runs_by_number(std::span<const std::uint64_t> numbers, std::span<const V> values) {
  KeyRuns<std::uint64_t> runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = last) {
    while (last < numbers.size() && numbers[last] == numbers[first]) ++last;
    runs.emplace_back(numbers[first], std::as_bytes(values.subspan(first, last - first)));
  }
  return runs;
}

// Gives each rank about as many values. The runs are sorted.
template <class Key>
KeyBorders<Key> borders_for_runs(const char* what, const KeyRuns<Key>& own) {
  std::size_t bytes = 0;
  for (const auto& run : own) bytes += run.second.size();
  const std::size_t gap = bytes / most_key_samples();
  KeyList<Key, std::size_t> shown;
  std::size_t passed = 0;
  for (const auto& run : own) {
    passed += run.second.size();
    if (passed > gap || &run == &own.back()) shown.emplace_back(run.first, std::exchange(passed, 0));
  }
  KeyList<Key, std::size_t> samples;
  for (const auto& of_rank : values_of_ranks(what, shown))
    samples.insert(samples.end(), of_rank.begin(), of_rank.end());
  return borders_from_samples(std::move(samples));
}

// Gives each rank the places in its stretch.
inline KeyBorders<std::uint64_t> borders_of_stretches(const char* what, const Stretches& stretches) {
  KeyBorders<std::uint64_t> borders;
  const std::vector<std::size_t> ends = values_of_ranks(what, stretches.first() + stretches.count());
  for (std::size_t rank = 0; rank < ends.size(); ++rank)
    if (ends[rank] > 0) borders.emplace_back(ends[rank] - 1, rank);
  return borders;
}

// Sends this rank's sorted runs away, and gives those that come to it, sorted. They point into `parcels`.
template <class Key>
KeyRuns<Key> trade_runs(const char* what, KeyRuns<Key> own, const KeyBorders<Key>& borders,
                        std::vector<Parcel>& parcels) {
  parcels = deal_by_key(what, std::move(own), borders, [](const auto& run, Parcel& into) {
    detail::pack(run.first, into);
    detail::pack(run.second.size(), into);
    pack_bytes(run.second.data(), run.second.size(), into);
  });
  KeyRuns<Key> runs;
  for (const Parcel& parcel : parcels) {
    for (std::span<const std::byte> rest(parcel); !rest.empty(); rest = rest.subspan(runs.back().second.size())) {
      auto [key, bytes] = unpack<std::pair<Key, std::size_t>>(rest);
      runs.emplace_back(std::move(key), rest.first(bytes));
    }
  }
  sort_key_list(runs);
  return runs;
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class K>
KeyRuns<HostKeyFor<K>> runs_by_key(const KeyNumbers<K>& numbers, const KeyRuns<std::uint64_t>& by_number) {
  KeyRuns<HostKeyFor<K>> runs;
  if (numbers.is_hashed())
    numbers.for_each_key([&](std::size_t number, std::string_view bytes) {
      runs.emplace_back(host_key<K>(bytes), by_number[number].second);
    });
  else if constexpr (std::is_integral_v<K>)
    for (const auto& [number, values] : by_number)
      runs.emplace_back(static_cast<K>(numbers.range().least + number), values);
  sort_key_list(runs);
  return runs;
}

// The totals of this rank's range of keys, in order.
template <class V, class Key, class Op>
KeyList<Key, V> totals_of_own_range(const Steps& steps, KeyRuns<Key> own, const KeyBorders<Key>& borders,
                                    const Op& op) {
  std::vector<Parcel> parcels;
  KeyRuns<Key> runs = trade_runs(steps.skeleton(), std::move(own), borders, parcels);
  std::size_t count = 0;
  for (const auto& run : runs) count += run.second.size() / sizeof(V);

  const Alone alone;
  auto numbers = uninitialised<std::uint64_t>(count);
  auto values = uninitialised<V>(count);
  KeyList<Key, std::size_t> starts;
  {
    const auto number_view = numbers.write();
    const auto value_view = values.write();
    for (std::size_t at = 0; auto& [key, bytes] : runs) {
      if (starts.empty() || key_precedes(starts.back().first, key)) starts.emplace_back(std::move(key), at);
      std::fill_n(number_view.data() + at, bytes.size() / sizeof(V), starts.size());
      std::memcpy(static_cast<void*>(value_view.data() + at), bytes.data(), bytes.size());
      at += bytes.size() / sizeof(V);
    }
  }
  parcels.clear();
  fold_runs(steps, flat(numbers), flat(values), op);
  KeyList<Key, V> totals;
  for (const auto folded = values.read(); auto& [key, start] : starts)
    totals.emplace_back(std::move(key), folded[start]);
  return totals;
}

// Sorts the pairs of this rank's share, cuts the keys into ranges with about as many pairs, and gives the totals of
// this rank's range. `wider(table)` gives the numbering to try next if the table's had too little room.
template <class K, class V, class Pairs, class Op, class Wider>
KeyList<HostKeyFor<K>, V> totals_of_own_keys(const Steps& steps, const Share& share, const Pairs& pairs, const Op& op,
                                             const KeyRange& first_range, const Wider& wider) {
  std::optional<Alone> alone(std::in_place);
  KeyTable<K, V, false> table;
  std::pair<Vector<std::uint64_t>, Vector<V>> sorted;
  for (std::optional range = first_range; range && share.first < share.last; range = wider(table)) {
    table.numbers = KeyNumbers<K>(steps, *range);
    sorted = table.sorted_pairs(steps, share, pairs);
  }
  const auto values = sorted.second.read();
  auto runs = runs_by_key(table.numbers, runs_by_number<V>(sorted.first.read(), values));
  alone.reset();
  const auto borders = borders_for_runs(steps.skeleton(), runs);
  return totals_of_own_range<V>(steps, std::move(runs), borders, op);
}

// Sorts the pairs of this rank's share, and gives the totals of the places in its stretch of an output of that size.
// Unless the call is reproducible, a rank folds its own values for a place before it sends them.
template <class K, class V, class Pairs, class Op>
KeyList<std::uint64_t, V> totals_of_own_places(const Steps& steps, const Share& share, const Pairs& pairs, const Op& op,
                                               std::size_t size, const Stretches& owners) {
  const bool sends_totals = !steps.options().reproducible;
  std::optional<Alone> alone(std::in_place);
  KeyTable<K, V, true> table;
  table.numbers = KeyNumbers<K>(steps, {0, size, 0, 0});
  std::pair<Vector<std::uint64_t>, Vector<V>> sorted;
  if (share.first < share.last) sorted = table.sorted_pairs(steps, share, pairs);
  if (sends_totals) fold_runs(steps, flat(sorted.first), flat(sorted.second), op);
  const auto values = sorted.second.read();
  auto runs = runs_by_number<V>(sorted.first.read(), values);
  alone.reset();
  if (sends_totals)
    for (auto& run : runs) run.second = run.second.first(sizeof(V));
  return totals_of_own_range<V>(steps, std::move(runs), borders_of_stretches(steps.skeleton(), owners), op);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
