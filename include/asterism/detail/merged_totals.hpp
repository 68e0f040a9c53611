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

// Rising keys, each with the rank that gets it and those since the key before. Later keys go to the last rank.
template <class Key>
using KeyBorders = KeyList<Key, std::size_t>;

inline std::size_t most_key_samples() { return std::max<std::size_t>(8192 / sharing_ranks(), 64); }

// Each sample has the weight of all that it stands for. The ranks get about equal weights.
template <class Key>
KeyBorders<Key> borders_from_samples(KeyList<Key, std::size_t> samples) {
  sort_key_list(samples);
  std::size_t all = 0;
  for (const auto& sample : samples) all += sample.second;
  std::size_t before = 0;
  for (auto& sample : samples) before += std::exchange(sample.second, before * sharing_ranks() / all);
  return samples;
}

// Sends each entry of a sorted list to the rank of its key, and gives what has come from each rank.
template <class Key, class V, class Pack>
std::vector<Parcel> deal_by_key(const char* what, KeyList<Key, V> own, const KeyBorders<Key>& borders,
                                const Pack& pack_entry) {
  std::vector<Parcel> outgoing(sharing_ranks());
  auto border = borders.begin();
  for (const auto& entry : std::exchange(own, {})) {
    while (border != borders.end() && key_precedes(border->first, entry.first)) ++border;
    pack_entry(entry, border != borders.end() ? outgoing[border->second] : outgoing.back());
  }
  return parcels_from_ranks(what, std::move(outgoing));
}

// Each rank's list has one range of the keys.
template <class Keys, class T, class Key, class V, class Op>
KeyTotals<Keys, T> totals_of_ranges(const char* what, KeyList<Key, V> own, const Op& op) {
  auto [keys, totals] = alone([&] { return merged_totals<Keys, T>(std::move(own), op); });
  return {concatenated(what, std::move(keys)), concatenated(what, std::move(totals))};
}

// The ranks first show each other samples of their lists. A short list is its own sample, so few keys take one step.
template <class Keys, class T, class Key, class V, class Op>
KeyTotals<Keys, T> totals_of_ranks(const char* what, KeyList<Key, V> own, const Op& op) {
  if (!is_collective()) return merged_totals<Keys, T>(std::move(own), op);
  sort_key_list(own);
  std::pair<std::size_t, KeyList<Key, V>> shown{std::max<std::size_t>(divide_up(own.size(), most_key_samples()), 1),
                                                {}};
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
  KeyList<Key, V> range;
  for (const Parcel& parcel :
       deal_by_key(what, std::move(own), borders_from_samples(std::move(samples)), pack<std::pair<Key, V>>))
    for (std::span<const std::byte> rest(parcel); !rest.empty();) range.push_back(unpack<std::pair<Key, V>>(rest));
  return totals_of_ranges<Keys, T>(what, std::move(range), op);
}

} // namespace detail
} // namespace asterism
