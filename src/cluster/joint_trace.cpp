#include "src/cluster/joint_trace.hpp"

#include "src/cluster/collectives.hpp"
#include "src/runtime/world.hpp"
#include "src/trace/recorder.hpp"
#include "src/trace/saving.hpp"

#include <asterism/detail/ranks.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

constinit std::size_t writer = 0;

} // namespace

// The ranks leave this step together, which sets their clocks.
void begin_joint_trace(const Machine& machine) {
  const std::vector<Parcel> wishes = parcels_of_ranks("the start of the trace", packed(trace::is_wanted()));
  writer = static_cast<std::size_t>(std::ranges::find_if(wishes, unpacked<bool>) - wishes.begin());
  if (writer < wishes.size()) trace::begin(machine, wishes.size());
}

void end_joint_trace() {
  if (!trace::is_on()) return;
  constexpr const char* what = "the end of the trace";
  trace::Recording own = trace::end();
  const std::vector<Parcel> parcels = parcels_of_ranks(what, packed(own.members()));
  if (world().rank == writer) {
    std::vector<trace::Recording> all(parcels.size());
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      std::span<const std::byte> rest(parcels[rank]);
      std::apply([&]<class... Members>(Members&... members) { ((members = unpack<Members>(rest)), ...); },
                 all[rank].members());
    }
    trace::save(all);
  }
  meet(what);
}

} // namespace asterism::detail
