#include "src/plan/backlog.hpp"

namespace asterism::detail {

void Backlog::add(CallerId job, std::shared_ptr<Countdown> ended, unsigned node, double seconds) {
  std::erase_if(calls_, [&](const LatestCall& latest) {
    return latest.ended->is_done() || (latest.job == job && latest.node == node);
  });
  calls_.push_back({job, std::move(ended), node, seconds});
}

double Backlog::seconds_on(unsigned node, CallerId job) const {
  double seconds = 0;
  for (const LatestCall& latest : calls_) {
    if (latest.node != node || latest.ended->is_done()) continue;
    // A job that is in the queue already gains nothing by leaving it.
    if (latest.job == job) return 0;
    seconds += latest.seconds;
  }
  return seconds;
}

} // namespace asterism::detail
