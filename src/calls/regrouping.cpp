// Moves elements between the ranks' stretches of a vector, on the host.
#include "src/cluster/collectives.hpp"
#include "src/cluster/exchange.hpp"
#include "src/memory/host_view.hpp"

#include <asterism/detail/stretches.hpp>

#include <numeric>
#include <ranges>

namespace asterism::detail {
namespace {

// A stretch then differs from its wanted length by about 1% with 10 ranks, and by 10% with 1,000.
constexpr std::size_t samples_of_a_rank = 128;

struct SampledKey {
  std::size_t place;
  const std::byte* key;
};

struct SortedStretch {
  const std::byte* keys;
  std::size_t key_bytes, first, count;

  [[nodiscard]] const std::byte* key(std::size_t index) const { return keys + index * key_bytes; }

  // Ranks start at different places, so that their samples do not bunch if their keys are alike.
  [[nodiscard]] Parcel samples(std::size_t gap) const {
    Parcel parcel;
    for (std::size_t index = gap * world().rank / world().ranks; index < count; index += gap) {
      pack(first + index, parcel);
      pack_bytes(key(index), key_bytes, parcel);
    }
    return parcel;
  }

  // How many come before the sample. It is at least `least`, even if the comparison is no order.
  [[nodiscard]] std::size_t count_before(const SampledKey& sample, std::size_t least,
                                         const Stretches::Precedes& precedes, Stretches::Ties ties) const {
    const auto comes_before = [&](std::size_t index) {
      const bool wins_a_tie = ties == Stretches::Ties::MayBeSplit && first + index < sample.place;
      return wins_a_tie ? !precedes(sample.key, key(index)) : precedes(key(index), sample.key);
    };
    const auto indices = std::views::iota(least, count);
    return least + static_cast<std::size_t>(std::ranges::partition_point(indices, comes_before) - indices.begin());
  }
};

// They point into the parcels.
std::vector<SampledKey> sorted_samples(const std::vector<Parcel>& parcels, std::size_t key_bytes,
                                       const Stretches::Precedes& precedes) {
  std::vector<SampledKey> samples;
  for (const Parcel& parcel : parcels) {
    for (std::span<const std::byte> rest(parcel); !rest.empty(); rest = rest.subspan(key_bytes)) {
      const auto place = unpack<std::size_t>(rest);
      samples.push_back({place, rest.data()});
    }
  }
  std::ranges::stable_sort(samples, std::cref(precedes), &SampledKey::key);
  return samples;
}

} // namespace

// From here on the other ranks count on this one, so an exception of the comparison ends the job.
void Stretches::regroup_in_order(const Precedes& precedes, Ties ties, std::span<const Selection> columns) noexcept try {
  const std::size_t size = borders_.back();
  std::vector<std::size_t> counts;
  {
    const std::shared_ptr<const std::byte> view = open(columns[0]);
    const SortedStretch own{view.get(), columns[0].storage()->element_bytes(), first_, count_};
    const std::vector<Parcel> parcels =
        parcels_of_ranks(what_, own.samples(divide_up(size, samples_of_a_rank * world().ranks)));
    const std::vector<SampledKey> samples = sorted_samples(parcels, own.key_bytes, precedes);
    std::size_t given = 0;
    for (const std::size_t border : std::span(borders_).subspan(1)) {
      const std::size_t sample = border * samples.size() / size;
      const std::size_t end = border == 0                ? 0
                              : sample == samples.size() ? count_
                                                         : own.count_before(samples[sample], given, precedes, ties);
      counts.push_back(end - std::exchange(given, end));
    }
  }
  const std::size_t count = count_;
  const auto arrange = [count](const std::byte* own, std::size_t element_bytes, std::byte* outgoing) {
    std::copy_n(own, count * element_bytes, outgoing);
  };
  regroup(counts, arrange, columns);
} catch (...) {
  end_job(std::current_exception());
}

void Stretches::regroup_by_place(const Stretches& owners, std::span<const Selection> columns) noexcept try {
  if (borders_.back() == 0) return;
  const std::vector<std::size_t>& borders = owners.borders_;
  std::vector<std::size_t> counts(world().ranks);
  std::vector<std::uint32_t> owner_of(count_);
  {
    const std::shared_ptr<void> view = open_view(columns[0].storage(), HostAccess::Write, {{}, true});
    std::size_t* const places = static_cast<std::size_t*>(view.get()) + columns[0].first() + first_;
    for (std::size_t index = 0; index < count_; ++index) {
      // One that lies outside goes with the last, and is outside there too.
      const auto owner = std::ranges::upper_bound(borders, std::min(places[index], borders.back() - 1)) - 1;
      places[index] -= *owner;
      ++counts[owner_of[index] = static_cast<std::uint32_t>(owner - borders.begin())];
    }
  }
  const auto arrange = [&](const std::byte* own, std::size_t element_bytes, std::byte* outgoing) {
    std::vector<std::size_t> next(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), next.begin(), std::size_t{0});
    for (std::size_t index = 0; index < owner_of.size(); ++index)
      std::memcpy(outgoing + next[owner_of[index]]++ * element_bytes, own + index * element_bytes, element_bytes);
  };
  regroup(counts, arrange, columns);
} catch (...) {
  end_job(std::current_exception());
}

// One column at a time goes out from a copy, and comes straight into its new stretch.
void Stretches::regroup(const std::vector<std::size_t>& counts, const Arrange& arrange,
                        std::span<const Selection> columns) {
  const Arrivals arrivals = arrivals_for(what_, counts);
  const std::size_t old_first = first_;
  const std::size_t old_count = count_;
  set_counts(arrivals.of_ranks);
  for (const Selection& column : columns) {
    const std::shared_ptr<Storage> storage = column.storage();
    const std::size_t element_bytes = storage->element_bytes();
    {
      const HostBlock copy(std::max<std::size_t>(old_count, 1) * element_bytes, Clearing::None);
      const std::size_t first_byte = (column.first() + first_) * element_bytes;
      storage->host().map({first_byte, first_byte + count_ * element_bytes});
      const std::shared_ptr<void> view = open_view(storage, HostAccess::Write, {{}, true});
      arrange(storage->host_data() + (column.first() + old_first) * element_bytes, element_bytes, copy.data());
      std::byte* outgoing = copy.data();
      std::byte* incoming = storage->host_data() + first_byte;
      const auto take = [&](std::byte*& next, std::size_t count) {
        return std::span(std::exchange(next, next + count * element_bytes), count * element_bytes);
      };
      std::vector<Transfer> transfers;
      for (std::size_t rank = 0; rank < counts.size(); ++rank)
        transfers.insert(transfers.end(), {{false, rank, take(incoming, arrivals.from_ranks[rank])},
                                           {true, rank, take(outgoing, counts[rank])}});
      Step(what_, {}).carry_out(transfers);
    }
    hand_over_unread(column);
  }
}

} // namespace asterism::detail
