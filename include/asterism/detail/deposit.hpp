// Adds values to the elements that their keys name, in any order: into private copies, or else with atomics.
#pragma once

#include <asterism/detail/key_numbering.hpp>

namespace asterism::detail {

// An argument that gives a CPU the first position of its piece, and a device the position itself. A piece is whole
// grains, so it may put all into its first grain's copy, which the compiler then looks up once.
struct PieceStart {};

struct PieceStartReader {
  static constexpr Needs needs = Needs::FlatIndex;

  template <int Rank>
  ASTERISM_HOST_DEVICE std::size_t operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return position.flat - position.past_start;
  }
};

template <>
struct Binding<PieceStart> : BindingOf<ArgumentKind::Place, std::size_t, 0> {
  static void describe(const PieceStart& /*start*/, ArgumentList& into) { into.emplace_back(); }
  template <Device>
  static PieceStartReader reader(const Argument* /*argument*/, void* const* /*data*/) {
    return {};
  }
};

// Copies of the output, end to end. A position takes number ((position - first) >> shift) * factor >> 32 & mask, which
// spares it a division.
ASTERISM_STRUCT(Copies, { size_t size, first, shift, factor, mask; });

ASTERISM_FUNCTION(size_t, start_of_copy, (size_t position, Copies copies), {
  if (copies.mask == 0) return 0;
  return copies.size * (((position - copies.first) >> copies.shift) * copies.factor >> 32 & copies.mask);
});

ASTERISM_DETAIL_GENERIC((class K, class V), void, deposit_pair,
                        (K key, V value, size_t start, size_t size, bool is_alone, Shared<V> sums,
                         Shared<size_t> tally),
                        {
                          if ((uint64_t)key >= size) report_trouble(tally);
                          else if (is_alone) sums.data[start + (uint64_t)key] += value;
                          else add_atomically(sums.data + start + (uint64_t)key, value);
                        });

ASTERISM_DETAIL_GENERIC((class V), V, sum_of_copies, (size_t at, Vec<V> sums, size_t size), {
  V sum = sums(at);
  for (size_t next = at + size; next < sums.size; next += size) sum += sums(next);
  return sum;
});

struct DepositPlan {
  std::size_t count = 1; // of the copies. The only one may be the output itself
  std::size_t grain = 0; // if not 0, so many positions in a row have a copy to themselves
  Copies copies{};
};

inline DepositPlan plan_deposit(const Share& share, std::size_t size) {
  constexpr std::size_t least_positions_of_a_copy = 1 << 13;
  constexpr std::size_t cores_that_atomics_cost = 4;
  constexpr std::size_t cells_that_keep_threads_apart = 1 << 15;
  const std::size_t positions = share.last - share.first;
  const std::size_t affordable = std::max<std::size_t>(positions / std::max(size, least_positions_of_a_copy), 1);
  if (!share.is_cpu()) {
    const std::size_t count = std::bit_floor(
        std::clamp<std::size_t>(cells_that_keep_threads_apart / size, 1, std::min<std::size_t>(affordable, 256)));
    return {count, 0, {size, 0, 0, std::size_t{1} << 32, count - 1}};
  }
  const std::size_t cores = worker_count(Device::Cpu);
  if (positions > cores * least_positions_of_a_copy && cores > cores_that_atomics_cost * affordable)
    return {1, 0, {size, 0, 0, 0, 0}};
  // In these units the product is exact.
  const auto shift = static_cast<std::size_t>(std::bit_width(positions >> 15));
  const std::size_t units = divide_up(divide_up(positions, std::min(affordable, cores)), std::size_t{1} << shift);
  return {
      divide_up(positions, units << shift),
      units << shift,
      {size, share.first, shift, divide_up(std::size_t{1} << 32, units), (units << shift) < positions ? SIZE_MAX : 0}};
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class K, class V, class Pairs>
void deposit(const CallOptions& options, const Slice<V, 1, true>& out, const Pairs& pairs) {
  const std::size_t size = out.size();
  const auto call_for = [&](const DepositPlan& plan, const auto& sums, Vector<std::size_t>& tally) {
    return pairs.call(options, shared(tally),
                      closure<void(K, V)>(deposit_pair, lazy(start_of_copy, PieceStart{}, plan.copies), size,
                                          plan.grain > 0, shared(sums), shared(tally)));
  };
  const auto add_share = [&](const Share& share, const DepositPlan& plan, const auto& sums) {
    auto tally = Steps(Pairs::skeleton, options, share).zeros<std::size_t>(tally_size);
    Call call = call_for(plan, sums, tally);
    call.options.team = share.team;
    call.options.split.reset();
    call.share = share;
    call.grain = plan.grain;
    submit(std::move(call));
  };
  Vector<std::size_t> no_tally;
  const std::vector<Share> shares = divide(call_for({}, Vector<V>(), no_tally), size * sizeof(V));
  if (shares.empty()) return;
  if (shares.size() == 1 && !is_collective() && size > 0)
    if (const DepositPlan plan = plan_deposit(shares[0], size); plan.count == 1) return add_share(shares[0], plan, out);

  // All come first, since the output may be an input.
  std::vector<Vector<V>> tables;
  {
    const Alone alone;
    for (const Share& share : shares) {
      if (share.first == share.last) continue;
      const Steps steps(Pairs::skeleton, options, share);
      const DepositPlan plan = plan_deposit(share, std::max<std::size_t>(size, 1));
      const auto sums = steps.zeros<V>(plan.count * size);
      add_share(share, plan, sums);
      tables.push_back(steps.made<V>(size, sum_of_copies, indices(size), whole(sums), size));
    }
  }
  const std::vector<std::size_t> counts = values_of_ranks(Pairs::skeleton, tables.size());
  for (std::size_t rank = 0; rank < counts.size(); ++rank) {
    for (std::size_t index = 0; index < counts[rank]; ++index) {
      Vector<V> none;
      Steps(Pairs::skeleton, options, shares[std::min(index, shares.size() - 1)])
          .map(std::plus<V>{}, out, out, of_rank(rank, size, index < tables.size() ? tables[index] : none));
    }
  }
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
