// Joins lists of keys and totals on the host: those of a rank's teams, and those of all ranks.
#pragma once

#include <asterism/detail/stretches.hpp>
#include <asterism/strings.hpp>

namespace asterism {

// The distinct keys in rising order, and the total of each.
template <class Keys, class T>
struct KeyTotals {
  Keys keys;
  Vector<T> totals;
};

namespace detail {

// Keys are equal only if their bytes are, whatever their operator< says.
template <class Key>
bool key_precedes(const Key& a, const Key& b) {
  if constexpr (std::is_class_v<Key> && !std::is_same_v<Key, std::string>) {
    if constexpr (requires { a < b; })
      if (a < b || b < a) return a < b;
    return std::memcmp(&a, &b, sizeof(Key)) < 0;
  } else {
    return a < b;
  }
}

template <class Key, class V>
using KeyList = std::vector<std::pair<Key, V>>;

template <class Key, class V>
void sort_key_list(KeyList<Key, V>& list) {
  const auto precedes = [](const auto& a, const auto& b) { return key_precedes(a.first, b.first); };
  if (!std::is_sorted(list.begin(), list.end(), precedes)) std::stable_sort(list.begin(), list.end(), precedes);
}

// The totals of equal keys are folded in the list's order, and end as T.
template <class Keys, class T, class Key, class V, class Op>
KeyTotals<Keys, T> merged_totals(KeyList<Key, V> list, const Op& op) {
  sort_key_list(list);
  std::vector<Key> keys;
  std::vector<V> totals;
  for (auto& [key, total] : list) {
    if (!keys.empty() && !key_precedes<Key>(keys.back(), key)) {
      totals.back() = static_cast<V>(op(V(totals.back()), total));
    } else {
      keys.push_back(std::move(key));
      totals.push_back(total);
    }
  }
  KeyTotals<Keys, T> result{Keys(keys), Vector<T>(totals.size(), all_zero<T>())};
  std::transform(totals.begin(), totals.end(), result.totals.write().begin(),
                 [](const V& total) { return static_cast<T>(total); });
  return result;
}

// Gives each rank the entries of one range of keys, from all ranks in order. Both lists are sorted, and a sample stands
// for its number of entries.
template <class Key, class V>
KeyList<Key, V> own_range_of_keys(const char* what, KeyList<Key, V> own, const KeyList<Key, std::size_t>& samples) {
  std::size_t all = 0;
  for (const auto& sample : samples) all += sample.second;
  std::vector<Parcel> outgoing(sharing_ranks());
  auto entry = own.begin();
  std::size_t before = 0;
  for (const auto& [key, entries] : samples) {
    Parcel& parcel = outgoing[before * outgoing.size() / all];
    for (; entry != own.end() && !key_precedes(key, entry->first); ++entry) detail::pack(*entry, parcel);
    before += entries;
  }
  for (; entry != own.end(); ++entry) detail::pack(*entry, outgoing.back());
  own.clear();
  for (const Parcel& parcel : parcels_from_ranks(what, std::move(outgoing)))
    for (std::span<const std::byte> rest(parcel); !rest.empty();) own.push_back(unpack<std::pair<Key, V>>(rest));
  return own;
}

// The ranks first show each other samples of their lists. A short list is its own sample, so few keys take one step.
template <class Keys, class T, class Key, class V, class Op>
KeyTotals<Keys, T> totals_of_ranks(const char* what, KeyList<Key, V> own, const Op& op) {
  if (!is_collective()) return merged_totals<Keys, T>(std::move(own), op);
  sort_key_list(own);
  const std::size_t most_samples = std::max<std::size_t>(8192 / sharing_ranks(), 64);
  std::pair<std::size_t, KeyList<Key, V>> shown{std::max<std::size_t>(divide_up(own.size(), most_samples), 1), {}};
  for (std::size_t at = shown.first - 1; at < own.size(); at += shown.first) shown.second.push_back(own[at]);
  KeyList<Key, V> all;
  KeyList<Key, std::size_t> samples;
  bool is_all = true;
  for (const auto& [gap, entries] : values_of_ranks(what, shown)) {
    is_all &= gap == 1;
    all.insert(all.end(), entries.begin(), entries.end());
    for (const auto& entry : entries) samples.emplace_back(entry.first, gap);
  }
  if (is_all) return merged_totals<Keys, T>(std::move(all), op);
  sort_key_list(samples);
  own = own_range_of_keys(what, std::move(own), samples);
  auto [keys, totals] = alone([&] { return merged_totals<Keys, T>(std::move(own), op); });
  return {concatenated(what, std::move(keys)), concatenated(what, std::move(totals))};
}

} // namespace detail
} // namespace asterism
