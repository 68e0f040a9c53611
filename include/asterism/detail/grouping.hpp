// What a fold by key means: each team fills a table for its share of the pairs, and the tables are joined in order,
// those of other ranks too. Where tables would not do, ranks trade their pairs instead.
#pragma once

#include <asterism/detail/key_survey.hpp>
#include <asterism/detail/key_table.hpp>
#include <asterism/detail/sorted_totals.hpp>
#include <asterism/detail/travelling_pairs.hpp>

#include <variant>

namespace asterism::detail {

ASTERISM_FUNCTION(bool, has_total, (size_t at, Vec<uint32_t> flags), { return flags(at) != 0; });
ASTERISM_FUNCTION(uint64_t, with_bit_flipped, (uint64_t word, uint64_t bit), { return word ^ bit; });
ASTERISM_DETAIL_GENERIC((class T, class V, class Op), T, with_total, (T old, uint32_t flag, V total, Op op), {
  if (flag == 0) return old;
  return op(old, total);
});

inline namespace ASTERISM_COMPILER_NAMESPACE {

// T is the type of the totals.
template <class K, class T, class Pairs, class GivenOp>
class Grouping {
  static_assert(is_string_key<K> || std::has_unique_object_representations_v<K>,
                "a key is an integer, a Vec<char>, or a struct of integers with no padding");
  static_assert(std::is_trivially_copyable_v<T>, "the totals must be trivially copyable");

  static constexpr bool is_builtin = Joiner<T, GivenOp>::Traits::builtin;
  static constexpr bool is_sum =
      is_builtin && (std::is_same_v<GivenOp, std::plus<>> || std::is_same_v<GivenOp, std::plus<T>>);
  static constexpr bool is_exact = std::is_integral_v<T> || (is_builtin && kind_of<GivenOp> != FunctionKind::Plus &&
                                                             kind_of<GivenOp> != FunctionKind::Multiplies);
  // A float stops counting at 2^24.
  using V = std::conditional_t<is_sum && std::is_same_v<T, float>, double, T>;
  using Op = std::conditional_t<is_sum, std::plus<>, GivenOp>;
  using HostKey = HostKeyFor<K>;
  using Table = KeyTable<K, V, false>;
  static constexpr std::size_t few_keys = 2048;
  static constexpr std::size_t many_keys = 1 << 18;
  // For a rank that can send either its pairs or a table as large as the output.
  static constexpr std::size_t elements_as_costly_as_a_pair = 16;
  static constexpr std::size_t small_table = 1 << 14;

public:
  using Result = KeyTotals<std::conditional_t<is_string_key<K>, Strings, Vector<K>>, T>;
  // The range to try first, or else all the totals.
  using Start = std::variant<KeyRange, Result>;

  Grouping(const CallOptions& options, const Pairs& pairs, [[maybe_unused]] const GivenOp& op)
      : options_(options), pairs_(&pairs), op_([&] {
          if constexpr (is_sum) return Op();
          else return op;
        }()),
        work_{divide_up(pairs.weight(), sharing_ranks()), !options.commutative && !is_builtin,
              !is_exact && !options.unordered, adds_natively<V, Op>} {}

  // For pairs that are given. `has_all` says whether that team is to fold all of them.
  template <class Keys, class Values>
  [[nodiscard]] Start start_for([[maybe_unused]] const Steps& steps, [[maybe_unused]] bool has_all,
                                [[maybe_unused]] const Keys& keys, [[maybe_unused]] const Values& values) const {
    if constexpr (std::is_integral_v<K> && rank_of_inputs < Keys >> 0) {
      const std::uint64_t sign = std::is_signed_v<K> ? std::uint64_t{1} << 63 : 0;
      const KeySummary summary = steps.fold(summary_of_key, joined_summaries, keys, sign);
      const std::uint64_t span = summary.greatest - summary.least;
      if (span < 2 * work_.weight + 1024) return KeyRange{summary.least ^ sign, span + 1, 0, 0};
      if constexpr (sizeof(K) >= 4) {
        // The pairs, their copies, the spares of a sort, and an order or the starts of the runs.
        const std::size_t bytes = work_.weight * (3 * (sizeof(K) + sizeof(T)) + 2 * sizeof(std::size_t));
        if (has_all && !steps.on_cpu() && has_room(steps.options().team.value(), bytes) && !options_.reproducible &&
            guessed_keys(summary) > std::max(first_hash_table().capacity, few_keys)) {
          auto [distinct, totals] = sorted_totals<T, V>(steps, keys, values, op_, summary.least ^ sign, span);
          return Result{std::move(distinct), std::move(totals)};
        }
      }
    }
    return first_hash_table();
  }

  // `start_for(steps, has_all)` gives a Start.
  template <class StartFor>
  Result totals(const StartFor& start_for) {
    const std::vector<Share> shares = shares_for<false>(work_.weight / 16, options_.reproducible, Ranks::All);
    if (shares.empty()) return {};
    const bool has_other_ranks = is_collective();
    Start start = start_for(steps_for(shares.back()), shares.size() == 1 && !has_other_ranks);
    if (Result* const result = std::get_if<Result>(&start)) return std::move(*result);
    const KeyRange range = std::get<KeyRange>(start);
    // A reproducible total cannot be made of the ranks' totals.
    if (has_other_ranks && options_.reproducible) {
      const Share& share = shares.front();
      const auto wider = [&](const Table& table) { return next_range(table, share); };
      return totals_of_ranges<decltype(Result::keys), T>(
          Pairs::skeleton, totals_of_own_keys<K, V>(steps_for(share), share, *pairs_, op_, range, wider), op_);
    }
    std::optional<Alone> alone(std::in_place);
    std::vector<Table> tables = filled_tables<false>(shares, range);
    KeyList<HostKey, V> all;
    for (std::size_t index = 0; index < tables.size(); ++index) {
      const Share& share = shares[index];
      if constexpr (std::is_integral_v<K>) {
        // Given keys have been measured for a range without a hash table.
        const bool may_be_full = range.cells > 0 || !Pairs::one_for_each_position;
        auto [keys, totals] = integer_totals(tables[index], share, may_be_full, all);
        if (shares.size() == 1 && !has_other_ranks && !keys.empty())
          return {std::move(keys), narrowed(share, std::move(totals))};
        const auto values = totals.read();
        for (std::size_t at = 0; const K key : keys.read()) all.emplace_back(key, values[at++]);
      } else {
        grow_until_it_fits(tables[index], share);
        tables[index].join_lanes(steps_for(share), tables[index].numbers.count(), op_);
        append_hashed(steps_for(share), tables[index], all);
      }
    }
    alone.reset();
    return totals_of_ranks<decltype(Result::keys), T>(Pairs::skeleton, std::move(all), op_);
  }

  template <class Out>
  void into(Out& dense) {
    const std::size_t size = dense.size();
    const bool by_pairs = trades_pairs_for(size);
    const std::vector<Share> shares = shares_for<true>(size * (sizeof(V) + 4), options_.reproducible || by_pairs,
                                                       options_.reproducible && !by_pairs ? Ranks::One : Ranks::All);
    if (by_pairs && !shares.empty()) return into_by_pairs(dense, shares.front());
    std::optional<Alone> alone(std::in_place);
    // All come first, since the output may be an input.
    std::vector<KeyTable<K, V, true>> tables = filled_tables<true>(shares, {0, size, 0, 0});
    std::vector<std::size_t> sizes;
    for (std::size_t index = 0; index < tables.size(); ++index) {
      tables[index].join_lanes(steps_for(shares[index]), size, op_);
      sizes.push_back(tables[index].totals.size());
    }
    alone.reset();
    const auto sizes_of_ranks = values_of_ranks(Pairs::skeleton, sizes);
    for (std::size_t rank = 0; rank < sizes_of_ranks.size(); ++rank) {
      for (std::size_t index = 0; index < sizes_of_ranks[rank].size(); ++index) {
        KeyTable<K, V, true> none;
        auto& table = index < tables.size() ? tables[index] : none;
        const auto flags = of_rank(rank, sizes_of_ranks[rank][index], table.flags);
        const auto totals = of_rank(rank, sizes_of_ranks[rank][index], table.totals);
        add_table(shares[std::min(index, shares.size() - 1)], flat(dense), flags, totals);
      }
    }
  }

  [[nodiscard]] KeyRange first_hash_table() const {
    const std::size_t capacity = std::bit_ceil(std::clamp<std::size_t>(work_.weight / 1024, 256, 1 << 20));
    return KeyNumbers<K>::hashed(capacity, capacity * (2 + sizeof(K) / 8));
  }

private:
  [[nodiscard]] Steps steps_for(const Share& share) const { return {Pairs::skeleton, options_, share}; }

  template <bool ByDistance>
  [[nodiscard]] std::vector<Share> shares_for(std::size_t merged_bytes, bool is_for_one_team, Ranks sharing) const {
    std::vector<Share> shares =
        divide(KeyTable<K, V, ByDistance>().fold_call(options_, *pairs_, op_), merged_bytes, sharing);
    if (is_for_one_team && !shares.empty())
      shares = {{shares.front().team, shares.front().kind, shares.front().first, shares.back().last}};
    return shares;
  }

  template <bool ByDistance>
  [[nodiscard]] auto filled_tables(const std::vector<Share>& shares, const KeyRange& range) const {
    std::vector<KeyTable<K, V, ByDistance>> tables;
    tables.reserve(shares.size());
    for (const Share& share : shares)
      if (share.first < share.last)
        tables.emplace_back(steps_for(share), share, work_, first_try(range, share), *pairs_, op_);
    return tables;
  }

  // Trading waits for the pairs. Emitted ones may be far more than their inputs suggest.
  [[nodiscard]] bool trades_pairs_for(std::size_t output_size) const {
    if (!is_collective() || options_.async || ranks_have_async_calls()) return false;
    return options_.reproducible ||
           (Pairs::one_for_each_position && output_size > elements_as_costly_as_a_pair * work_.weight + small_table);
  }

  template <class Out>
  void into_by_pairs(Out& dense, const Share& share) const {
    const Stretches owners(Pairs::skeleton, selection_of(dense));
    const auto own = totals_of_own_places<K, V>(steps_for(share), share, *pairs_, op_, dense.size(), owners);
    owners.hand_over(selection_of(dense));
    if (own.empty()) return;
    const Alone alone;
    const std::size_t first = own.front().first;
    Vector<std::uint32_t> flags(own.back().first + 1 - first);
    Vector<V> totals(flags.size(), all_zero<V>());
    {
      const auto flag_view = flags.write();
      const auto total_view = totals.write();
      for (const auto& [place, total] : own) {
        flag_view[place - first] = 1;
        total_view[place - first] = total;
      }
    }
    add_table(share, slice(flat(dense), first, flags.size()), flags, totals);
  }

  template <class Out>
  void add_table(const Share& share, const Out& out, const Vector<std::uint32_t>& flags,
                 const Vector<V>& totals) const {
    steps_for(share).map(with_total, out, out, slice(flags, 0, out.size()), slice(totals, 0, out.size()),
                         closure<V(V, V)>(op_));
  }

  // A few are appended to `all` instead.
  std::pair<Vector<K>, Vector<V>> integer_totals(Table& table, const Share& share, bool may_be_full,
                                                 KeyList<HostKey, V>& all) const {
    const Steps steps = steps_for(share);
    if (const std::optional<KeyRange> scattered = may_be_full ? grow_until_it_fits(table, share) : std::nullopt)
      return Table::totals_by_sorting(steps, share, *scattered, *pairs_, op_);
    table.join_lanes(steps, table.numbers.count(), op_);
    if (table.numbers.range().capacity <= few_keys && (steps.on_cpu() || table.totals.size() <= few_keys)) {
      append_few_integers(table, all);
      return {};
    }
    auto [keys, places] = sorted_integers(steps, table);
    return {std::move(keys), steps.gathered(places, table.totals)};
  }

  [[nodiscard]] Vector<T> narrowed([[maybe_unused]] const Share& share, Vector<V> totals) const {
    if constexpr (std::is_same_v<T, V>) return totals;
    else return steps_for(share).template made<T>(totals.size(), Identity{}, totals);
  }

  // If the keys prove so many and so far apart that the pairs had better be sorted, it gives their range instead.
  std::optional<KeyRange> grow_until_it_fits(Table& table, const Share& share) const {
    [[maybe_unused]] std::optional<Survey> survey;
    while (std::optional<KeyRange> wider = next_range(table, share)) {
      [[maybe_unused]] const std::size_t least_keys = table.numbers.is_hashed() ? table.numbers.range().capacity : 0;
      table = Table(); // so that both never exist at once
      if constexpr (std::is_integral_v<K> && sizeof(K) >= 4) {
        if (!survey && least_keys > 0 && wider->capacity > many_keys)
          survey = survey_of<K, V>(steps_for(share), share, *pairs_);
        if (survey && least_keys > 0 && survey->suits_an_array(wider->capacity)) wider = survey->keys;
        else if (survey && survey->suits_sorting(least_keys)) return survey->keys;
      }
      table = Table(steps_for(share), share, work_, *wider, *pairs_, op_);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<KeyRange> next_range(const Table& table, const Share& share) const {
    const std::optional<KeyRange> wider =
        table.numbers.wider_range(Pairs::one_for_each_position ? share.last - share.first : no_number);
    if (wider && !table.numbers.is_hashed()) return first_try(first_hash_table(), share);
    return wider && table.numbers.range().capacity < first_hash_table().capacity ? first_hash_table() : wider;
  }

  // A GPU finds keys faster in a table that fits its nearest cache, and soon learns if that is too small.
  static KeyRange first_try(const KeyRange& range, const Share& share) {
    if (share.is_cpu() || range.cells == 0 || range.capacity <= few_keys) return range;
    return KeyNumbers<K>::hashed(few_keys, range.pool_words / (range.capacity / few_keys));
  }

  static void append_hashed(const Steps& steps, Table& table, KeyList<HostKey, V>& all) {
    const auto totals =
        steps.template made<V>(table.numbers.count(), Identity{}, slice(table.totals, 0, table.numbers.count()))
            .to_vector();
    table.numbers.for_each_key(
        [&](std::size_t number, std::string_view bytes) { all.emplace_back(host_key<K>(bytes), totals[number]); });
  }

  // The host is done with these before a device has started the calls that it would take.
  static void append_few_integers(const Table& table, KeyList<HostKey, V>& all) {
    const auto totals = table.totals.read();
    if (table.numbers.is_hashed())
      return table.numbers.for_each_key([&](std::size_t number, std::string_view bytes) {
        all.emplace_back(from_bytes<K>(bytes.data()), totals[number]);
      });
    const auto flags = table.flags.read();
    for (std::size_t number = 0; number < table.numbers.count(); ++number)
      if (flags[number] != 0) all.emplace_back(static_cast<K>(table.numbers.range().least + number), totals[number]);
  }

  // The keys, and the places of their totals.
  static std::pair<Vector<K>, Vector<std::size_t>> sorted_integers(const Steps& steps, const Table& table) {
    if (!table.numbers.is_hashed()) {
      auto places = places_where(steps, table.numbers.count(), has_total, whole(table.flags));
      return {steps.made<K>(places.size(), std::plus<>{}, places, table.numbers.range().least), std::move(places)};
    }
    const std::uint64_t sign = std::is_signed_v<K> ? std::uint64_t{1} << (8 * sizeof(K) - 1) : 0;
    Vector<std::uint64_t> keys = table.numbers.short_keys(steps, sign);
    auto places = sort_keys(steps, flat(keys), 0, 8 * sizeof(K));
    return {steps.made<K>(keys.size(), with_bit_flipped, keys, sign), std::move(places)};
  }

  CallOptions options_;
  const Pairs* pairs_;
  Op op_;
  KeyWork work_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
