#include "src/cluster/collectives.hpp"

#include "schedulers/cores.hpp"
#include "src/cluster/jobs_in_flight.hpp"
#include "src/cluster/notices.hpp"
#include "src/cluster/step.hpp"
#include "src/queue/waiting.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/ledger.hpp"

#include <unistd.h>

#include <algorithm>
#include <numeric>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

// The start of a parcel travels with its size, so that a fold's total takes one round of messages.
struct Head {
  std::uint64_t history = 0;
  std::size_t size = 0;
  std::array<std::byte, 48> start{};

  [[nodiscard]] std::size_t inline_size() const { return std::min(size, start.size()); }
};

// Gives the bytes of all ranks, in their order. Each round doubles those that a rank has, which are its own and those
// of the ranks after it.
Parcel gather_in_rounds(Step& step, std::span<const std::byte> own, std::vector<std::size_t> sizes) {
  const std::size_t rank = world().rank;
  const std::size_t ranks = world().ranks;
  std::ranges::rotate(sizes, sizes.begin() + static_cast<std::ptrdiff_t>(rank));
  std::vector<std::size_t> starts{0};
  std::partial_sum(sizes.begin(), sizes.end(), std::back_inserter(starts));
  Parcel all(starts.back());
  std::ranges::copy(own, all.begin());
  const auto bytes_of = [&](std::size_t first, std::size_t count) {
    return std::span(all).subspan(starts[first], starts[first + count] - starts[first]);
  };
  for (std::size_t distance = 1; distance < ranks; distance *= 2) {
    const std::size_t count = std::min(distance, ranks - distance);
    step.carry_out(std::array{Transfer{false, (rank + distance) % ranks, bytes_of(distance, count)},
                              Transfer{true, (rank + ranks - distance) % ranks, bytes_of(0, count)}});
  }
  std::ranges::rotate(all, all.begin() + static_cast<std::ptrdiff_t>(starts[ranks - rank]));
  return all;
}

// A collective moves on only while it is asked, so this thread cannot simply sleep.
void poll_until(const std::function<bool()>& has_ended) {
  constexpr std::chrono::microseconds longest_nap{250};
  // Getting the core back from a worker takes longer than a collective among ranks that come together.
  constexpr std::chrono::microseconds time_between_yields{10};
  const Clock::time_point began = Clock::now();
  for (; !cores::are_rationed() && Clock::now() - began < longest_spin(); std::this_thread::yield())
    for (const Clock::time_point resumed = Clock::now(); Clock::now() - resumed < time_between_yields;)
      if (has_ended()) return;
  const cores::Lent lent;
  while (!has_ended()) std::this_thread::sleep_for(std::min<Clock::duration>((Clock::now() - began) / 4, longest_nap));
}

std::vector<Head> heads_of_ranks(Step& step, const Head& own) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(&own, 1));
  std::vector<Head> heads(world().ranks);
  const std::span<std::byte> all = std::as_writable_bytes(std::span(heads));
  if (world().transport->has_collectives()) {
    count_sent(all.size() - bytes.size());
    poll_until(world().transport->gather(bytes, all));
  } else {
    std::ranges::copy(gather_in_rounds(step, bytes, std::vector(heads.size(), bytes.size())), all.begin());
  }
  // A collective has no tag, and so meets that of any step. Some rank's notices are about to end the job.
  if (std::ranges::any_of(heads, [&](const Head& head) { return head.history != own.history; }))
    for (notices().send();;) pause();
  return heads;
}

std::vector<Parcel> gather_parcels(Step& step, std::span<const std::byte> own) {
  Head own_head{step.history(), own.size()};
  std::ranges::copy(own.first(own_head.inline_size()), own_head.start.begin());
  const std::vector<Head> heads = heads_of_ranks(step, own_head);
  std::vector<Parcel> parcels;
  std::vector<std::size_t> rest_sizes;
  for (const Head& head : heads) {
    parcels.emplace_back(head.start.begin(), head.start.begin() + head.inline_size());
    rest_sizes.push_back(head.size - head.inline_size());
  }
  if (std::ranges::max(rest_sizes) == 0) return parcels;
  const Parcel rests = gather_in_rounds(step, own.subspan(own_head.inline_size()), rest_sizes);
  for (std::size_t rank = 0, start = 0; rank < parcels.size(); start += rest_sizes[rank++])
    pack_bytes(rests.data() + start, rest_sizes[rank], parcels[rank]);
  return parcels;
}

} // namespace

std::vector<Parcel> parcels_of_ranks(const char* what, const Parcel& own) {
  Step step(what, {});
  return gather_parcels(step, own);
}

Arrivals arrivals_for(const char* what, const std::vector<std::size_t>& counts) {
  Arrivals arrivals{{}, std::vector<std::size_t>(counts.size())};
  for (const std::vector<std::size_t>& of_sender : values_of_ranks(what, counts)) {
    arrivals.from_ranks.push_back(of_sender[world().rank]);
    std::ranges::transform(arrivals.of_ranks, of_sender, arrivals.of_ranks.begin(), std::plus<>{});
  }
  return arrivals;
}

std::vector<Parcel> parcels_from_ranks(const char* what, std::vector<Parcel> outgoing) {
  std::vector<std::size_t> sizes(outgoing.size());
  std::ranges::transform(outgoing, sizes.begin(), &Parcel::size);
  const Arrivals arrivals = arrivals_for(what, sizes);
  std::vector<Parcel> incoming(outgoing.size());
  std::vector<Transfer> transfers;
  for (std::size_t rank = 0; rank < incoming.size(); ++rank) {
    incoming[rank].resize(arrivals.from_ranks[rank]);
    transfers.insert(transfers.end(), {{false, rank, incoming[rank]}, {true, rank, outgoing[rank]}});
  }
  Step(what, {}).carry_out(transfers);
  return incoming;
}

void meet(const char* what) {
  JobsInFlight::finish_all();
  Step step(what, {});
  notices().send();
  gather_parcels(step, {});
  wait_for_all_calls();
  notices().wait_until_confirmed();
}

} // namespace asterism::detail
