// Chooses the one team that runs a whole batch. It reads no clock and knows nothing of StarPU.
#pragma once

#include "src/plan/batch_situation.hpp"

namespace asterism::detail {

struct TeamChoice {
  std::optional<std::size_t> team; // none if the calls are better planned one by one
  double seconds = 0;              // that the batch takes there, once its data has arrived
  std::size_t uses = 1;            // how many like batches may follow this choice before it is made again
  double debt = 0;                 // for the containers to carry: the time lost by staying, through those uses
};

// With `may_decline`, it names no team if planning the calls one by one promises more.
TeamChoice choose_team(const BatchSituation& situation, bool may_decline);

} // namespace asterism::detail
