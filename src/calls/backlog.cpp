#include "src/calls/backlog.hpp"

#include "src/runtime/immortal.hpp"

#include <vector>

namespace asterism::detail {
namespace {

struct LatestCall {
  CallTicket ticket;
  unsigned node;
  double seconds;
};

struct Backlog {
  std::vector<LatestCall> calls;
};

} // namespace

void add_to_backlog(const CallTicket& call, unsigned node, double seconds) {
  std::vector<LatestCall>& calls = immortal<Backlog>().calls;
  std::erase_if(calls, [&](const LatestCall& latest) {
    return latest.ticket.ended->is_done() || (latest.ticket.job == call.job && latest.node == node);
  });
  calls.push_back({call, node, seconds});
}

double backlog_of(unsigned node, CallerId job) {
  double seconds = 0;
  for (const LatestCall& latest : immortal<Backlog>().calls) {
    if (latest.node != node || latest.ticket.ended->is_done()) continue;
    // A job that is in the queue already gains nothing by leaving it.
    if (latest.ticket.job == job) return 0;
    seconds += latest.seconds;
  }
  return seconds;
}

} // namespace asterism::detail
