// One team's totals for its share of the pairs, by the numbers of their keys.
#pragma once

#include <asterism/codelets/common/sums.hpp>
#include <asterism/detail/key_numbering.hpp>
#include <asterism/detail/places.hpp>
#include <asterism/detail/sorting.hpp>
#include <asterism/detail/totals.hpp>

namespace asterism::detail {

// Pairs are first combined in copies of the table, so that threads seldom meet. With a grain, each lane takes that many
// positions in a row and belongs to one task. Without, positions take the lanes in turn, whose count is a power of two.
ASTERISM_STRUCT(Lanes, { size_t count, width, first, grain; });

ASTERISM_FUNCTION(size_t, start_of_lane, (size_t position, Lanes lanes), {
  return lanes.width * (lanes.grain > 0 ? (position - lanes.first) / lanes.grain : position & (lanes.count - 1));
});

// The numbers that one pass over the pairs takes.
ASTERISM_STRUCT(NumberWindow, { size_t first, count; });

ASTERISM_DETAIL_GENERIC((class K, class V, class Number, class Op), void, fold_pair,
                        (K key, V value, Number number_of, NumberWindow window, size_t lane, bool is_alone,
                         Shared<uint32_t> flags, Shared<V> totals, Op op),
                        {
                          const size_t number = number_of(key);
                          if (number - window.first >= window.count) return;
                          const size_t at = lane + number;
                          if (is_alone) fold_alone(at, value, flags, totals, op);
                          else if (!add_natively(at, value, flags, totals, op))
                            fold_among_others(at, value, flags, totals, op);
                        });

// Completes what add_natively() leaves: a sum that is no longer -0 has had a value.
ASTERISM_DETAIL_GENERIC((class V), uint32_t, flag_of_sum, (uint32_t flag, V sum),
                        { return flag != 0 || sum != 0 || copysign((V)1, sum) > 0 ? 2 : 0; });

// Every 32nd of the lanes that are `stride` apart takes in those after it.
ASTERISM_DETAIL_GENERIC((class V, class Op), size_t, fold_lanes,
                        (size_t index, size_t keys, Lanes lanes, size_t stride, Shared<uint32_t> flags,
                         Shared<V> totals, Op op),
                        {
                          const size_t own = index / keys * 32 * stride;
                          const size_t end = min(own + 32 * stride, lanes.count);
                          for (size_t lane = own + stride; lane < end; lane += stride) {
                            const size_t from = lane * lanes.width + index % keys;
                            if (flags.data[from] != 0)
                              fold_alone(own * lanes.width + index % keys, totals.data[from], flags, totals, op);
                          }
                          return 0;
                        });

// With no room for the pairs, it only counts them.
ASTERISM_DETAIL_GENERIC((class K, class V, class Number), void, record_pair,
                        (K key, V value, Number number_of, size_t position, size_t first, size_t room,
                         Shared<size_t> cursors, Shared<uint64_t> numbers, Shared<V> values),
                        {
                          const size_t at = cursors.data[position - first]++;
                          if (at >= room) return;
                          numbers.data[at] = number_of(key);
                          values.data[at] = value;
                        });

ASTERISM_DETAIL_GENERIC((class V), size_t, store_run,
                        (size_t at, Vec<uint64_t> numbers, V value, size_t width, Shared<uint32_t> flags,
                         Shared<V> totals),
                        {
                          if (!starts_run(at, numbers) || numbers(at) >= width) return 0;
                          flags.data[numbers(at)] = 2;
                          totals.data[numbers(at)] = value;
                          return 0;
                        });

template <class V, class Op>
inline constexpr bool adds_natively = is_native_number<V> && std::is_same_v<Op, std::plus<>>;

// What is known of a fold by key before it runs.
struct KeyWork {
  std::size_t weight; // the elements of its largest input
  bool keeps_order;   // its operator is not commutative
  bool must_repeat;   // its rounding depends on the order, and must not differ between runs
  bool adds_natively;
};

// None if the pairs must be sorted instead. It does not depend on the number of workers, so neither does rounding.
inline std::optional<Lanes> lanes_for(const KeyWork& work, const Share& share, std::size_t width,
                                      std::size_t total_bytes) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  constexpr std::size_t most_on_cpus = 64;
  constexpr std::size_t least_on_cpus = 16;
  constexpr std::size_t work_for_one_core = 1 << 16;
  const std::size_t positions = share.last - share.first;
  const auto affordable = [&](std::size_t work_for_a_total, std::size_t most) {
    const std::size_t cells = std::min(work.weight / work_for_a_total, most_bytes / (total_bytes + 4));
    return std::clamp<std::size_t>(cells / std::max<std::size_t>(width, 1), 1, most);
  };
  // A CUDA block has sums of its own, so lanes need only keep its threads apart.
  if (share.kind == Device::Cuda && work.adds_natively)
    return Lanes{std::bit_floor(std::max<std::size_t>(1024 / std::max<std::size_t>(width, 1), 1)), width, 0, 0};
  const std::size_t lanes = share.is_cpu() ? affordable(2, most_on_cpus) : affordable(64, 4096);
  if (share.is_cpu() && (lanes >= least_on_cpus || work.weight <= work_for_one_core)) {
    const std::size_t grain = divide_up(positions, lanes);
    return Lanes{divide_up(positions, grain), width, share.first, grain};
  }
  if (work.keeps_order || (share.is_cpu() && work.must_repeat)) return {};
  return Lanes{share.is_cpu() ? 1 : std::bit_floor(lanes), width, 0, 0};
}

// A GPU adds several times faster to sums that fit its cache, which pays for reading the pairs a few times.
inline std::size_t passes_for(const Share& share, std::size_t table_bytes) {
  constexpr std::size_t cached_bytes = std::size_t{28} << 20;
  const std::size_t passes = divide_up(table_bytes, cached_bytes);
  return passes > 1 && passes <= 4 && 4 * (share.last - share.first) >= table_bytes ? passes : 1;
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

// `Pairs` makes the calls that hand each pair to a closure. With `ByDistance`, there is no hash table.
template <class K, class V, bool ByDistance>
class KeyTable {
public:
  KeyTable() = default;

  template <class Pairs, class Op>
  KeyTable(const Steps& steps, const Share& share, const KeyWork& work, const KeyRange& range, const Pairs& pairs,
           const Op& op)
      : numbers(steps, range) {
    const std::optional<Lanes> lanes =
        steps.options().reproducible ? std::nullopt : lanes_for(work, share, range.capacity, sizeof(V));
    lanes_ = lanes.value_or(Lanes{1, range.capacity, 0, 0});
    const std::size_t size = lanes_.count * lanes_.width;
    flags = steps.zeros<std::uint32_t>(size);
    totals = lanes && lanes_.grain == 0 ? sums_of_nothing(steps, size) : steps.zeros<V>(size);
    if (lanes) fold(steps, share, pairs, op);
    else sort_and_fold(steps, share, pairs, op);
  }

  template <class Pairs, class Op>
  [[nodiscard]] Call fold_call(const CallOptions& options, const Pairs& pairs, const Op& op, NumberWindow window = {}) {
    return pairs.template call<std::conditional_t<adds_natively<V, Op>, V, void>>(
        options, numbers.tally(),
        closure<void(K, V)>(fold_pair, number_of(), window, lazy(start_of_lane, FlatIndex{}, lanes_), lanes_.grain > 0,
                            shared(flags), shared(totals), closure<V(V, V)>(op)));
  }

  // Leaves the totals of the first `keys` numbers at the start.
  template <class Op>
  void join_lanes(const Steps& steps, std::size_t keys, const Op& op) {
    for (std::size_t stride = 1; stride < lanes_.count; stride *= 32)
      steps.for_each(fold_lanes, indices(keys * divide_up(lanes_.count, 32 * stride)), keys, lanes_, stride,
                     shared(flags), shared(totals), closure<V(V, V)>(op));
  }

  // The rising keys and their totals, with no table. All keys must lie in the range, which has no cells.
  template <class Pairs, class Op>
  static std::pair<Vector<K>, Vector<V>> totals_by_sorting(const Steps& steps, const Share& share,
                                                           const KeyRange& range, const Pairs& pairs, const Op& op) {
    KeyTable none;
    none.numbers = KeyNumbers<K>(steps, range);
    const auto [distances, values] = none.sorted_runs(steps, share, pairs, op);
    const auto starts = places_where(steps, distances.size(), starts_run, whole(distances));
    return {steps.made<K>(starts.size(), std::plus<>{}, lazy(element_at, starts, whole(distances)), range.least),
            steps.gathered(starts, values)};
  }

  // The number and the value of each pair, sorted, with no table. There are none if the range proves too small.
  template <class Pairs>
  std::pair<Vector<std::uint64_t>, Vector<V>> sorted_pairs(const Steps& steps, const Share& share, const Pairs& pairs) {
    const std::size_t positions = share.last - share.first;
    Vector<std::size_t> cursors;
    Vector<std::uint64_t> recorded;
    Vector<V> values;
    const auto record = [&] {
      submit_share(pairs.call(steps.options(), numbers.tally(),
                              closure<void(K, V)>(record_pair, number_of(), FlatIndex{}, share.first, values.size(),
                                                  shared(cursors), shared(recorded), shared(values))),
                   share, 0);
    };
    std::size_t count = positions;
    if constexpr (Pairs::one_for_each_position) {
      cursors = steps.made<std::size_t>(positions, Identity{}, indices(positions));
    } else {
      cursors = steps.zeros<std::size_t>(positions + 1);
      record();
      steps.accumulate(cursors);
      count = steps.last_of(cursors);
    }
    recorded = steps.zeros<std::uint64_t>(count);
    values = steps.zeros<V>(count);
    record();
    // The operator must not see the gaps that trouble leaves.
    if (!ByDistance && numbers.wider_range()) return {};
    cursors = {};
    sort_pairs(steps, flat(recorded), 0, static_cast<std::size_t>(std::bit_width(numbers.range().capacity)),
               flat(values));
    return {std::move(recorded), std::move(values)};
  }

  KeyNumbers<K> numbers;
  Vector<std::uint32_t> flags;
  Vector<V> totals;

private:
  static void submit_share(Call call, const Share& share, std::size_t grain) {
    call.share = share;
    call.grain = grain;
    submit(std::move(call));
  }

  // Adding to -0 changes no number, not even -0.
  static Vector<V> sums_of_nothing(const Steps& steps, std::size_t size) {
    if constexpr (std::is_floating_point_v<V>) return steps.made<V>(size, Identity{}, -V());
    else return steps.zeros<V>(size);
  }

  auto number_of() {
    if constexpr (ByDistance) return numbers.by_distance();
    else return numbers.by_any_means();
  }

  template <class Pairs, class Op>
  void fold(const Steps& steps, const Share& share, const Pairs& pairs, const Op& op) {
    const bool sums_on_cuda = adds_natively<V, Op> && share.kind == Device::Cuda;
    const bool may_repeat = sums_on_cuda && Pairs::one_for_each_position && !numbers.is_hashed();
    const std::size_t passes = may_repeat ? passes_for(share, lanes_.width * sizeof(V)) : 1;
    const std::size_t each = divide_up(lanes_.width, passes);
    for (std::size_t pass = 0; pass < passes; ++pass)
      submit_share(fold_call(steps.options(), pairs, op, {pass * each, each}), share, lanes_.grain);
    if constexpr (adds_natively<V, Op> && std::is_floating_point_v<V>)
      if (lanes_.grain == 0) steps.map(flag_of_sum, flags, flags, totals);
  }

  template <class Pairs, class Op>
  void sort_and_fold(const Steps& steps, const Share& share, const Pairs& pairs, const Op& op) {
    const auto [recorded, values] = sorted_runs(steps, share, pairs, op);
    steps.for_each(store_run, indices(recorded.size()), whole(recorded), values, lanes_.width, shared(flags),
                   shared(totals));
  }

  // The first value of each run of sorted_pairs() is its total.
  template <class Pairs, class Op>
  std::pair<Vector<std::uint64_t>, Vector<V>> sorted_runs(const Steps& steps, const Share& share, const Pairs& pairs,
                                                          const Op& op) {
    auto sorted = sorted_pairs(steps, share, pairs);
    fold_runs(steps, flat(sorted.first), flat(sorted.second), op);
    return sorted;
  }

  Lanes lanes_{};
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
