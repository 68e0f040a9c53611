// Adds values to the elements that their keys name, in any order.
#pragma once

#include <asterism/detail/deposit_body.hpp>
#include <asterism/detail/steps.hpp>

namespace asterism::detail {

ASTERISM_DETAIL_GENERIC((class K, class Given, class V), void, deposit_pair,
                        (K key, Given value, size_t size, Sums<V> sums), {
                          if ((uint64_t)key >= size) *sums.error = 1;
                          else if (sums.has_own) add_to_own(sums.own + (uint64_t)key, (V)value);
                          else add_atomically(sums.data + (uint64_t)key, (V)value);
                        });

template <>
inline constexpr bool is_emitter<std::remove_const_t<decltype(deposit_pair)>> = true;

// So many positions in a row get a copy of the sums on CPUs. It is 0 if atomics would be faster.
inline std::size_t positions_of_a_copy(std::size_t positions, std::size_t size) {
  constexpr std::size_t least_positions = 1 << 13;
  constexpr std::size_t cores_that_atomics_cost = 4;
  const std::size_t affordable = std::max<std::size_t>(positions / std::max(size, least_positions), 1);
  const std::size_t cores = worker_count(Device::Cpu);
  if (cores == 0 || (positions > cores * least_positions && cores > cores_that_atomics_cost * affordable)) return 0;
  return divide_up(positions, std::min(affordable, cores));
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class V>
struct DepositCall {
  const char* skeleton;
  const CallOptions* options;
  const ErrorHandler* on_error;
  std::size_t positions, grain;

  template <class F, class... Arguments>
  Call operator()(const F& function, const Arguments&... arguments) const {
    using Applied = Application<std::size_t, rank_of_inputs<Arguments...>, F, BindingFor<Arguments>...>;
    Call call = make_call(skeleton, *options,
                          make_recycled<DepositBody<Applied, V>>(Applied(function), *on_error, positions, grain > 0),
                          describe_inputs(arguments...));
    call.grain = grain;
    return call;
  }
};

template <class V, class Pairs>
void deposit(const CallOptions& options, const Slice<V, 1, true>& out, const Pairs& pairs) {
  const std::size_t size = out.size();
  const auto call_for = [&](const auto& sums, std::size_t positions, bool may_be_on_cpus) {
    const DepositCall<V> make{Pairs::skeleton, &options, &pairs.on_error(), positions,
                              may_be_on_cpus ? positions_of_a_copy(positions, size) : 0};
    return pairs.with_emitter(make, deposit_pair, size, Summed<V>{shared(sums)});
  };
  if (size > 0 && may_go_to_any_one_team(options))
    return submit(call_for(out, pairs.positions(), cpu_team_for(options).has_value()));

  // All come first, since the output may be an input.
  const std::vector<Share> shares = divide(call_for(Vector<V>(), 0, false), size * sizeof(V));
  if (shares.empty()) return;
  std::vector<Vector<V>> tables;
  {
    const Alone alone;
    for (const Share& share : shares) {
      if (share.first == share.last) continue;
      const Steps steps(Pairs::skeleton, options, share);
      Call call = call_for(tables.emplace_back(steps.zeros<V>(size)), share.last - share.first, share.is_cpu());
      call.options = steps.options();
      call.share = share;
      submit(std::move(call));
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
