#include "src/queue/enqueue.hpp"

#include "src/queue/flusher.hpp"
#include "src/queue/own_calls.hpp"

namespace asterism::detail {
namespace {

// Waking the flusher takes some microseconds, which is worth it for a call of this length.
constexpr double long_call_seconds = 500e-6;
constexpr std::size_t elements_of_a_long_new_call = std::size_t{1} << 20;

void check_views_of_argument(const Call& call, std::size_t argument, const Storage& storage) {
  if (storage.blocks_this_thread(call.recipe->arguments[argument].written ? HostAccess::Write : HostAccess::Read))
    refuse(call, (call.recipe->pattern == Pattern::Copy ? "the container" : argument_label(call, argument)) +
                     " has a host view open on this thread; close it before the call");
}

// A call that waits for a view must not take others with it.
bool may_wait_for_a_view(const Op& op) {
  if (open_views == 0) return false;
  const Signature& signature = *op.signature;
  bool waits = views_holding_back_calls > 0;
  for (std::size_t argument = 0; argument < signature.call.arguments.size(); ++argument) {
    const std::size_t operand = signature.operands.of_arguments()[argument];
    if (operand == Operands::none) continue;
    check_views_of_argument(signature.call, argument, *op.containers[operand]);
    waits |= op.containers[operand]->has_a_view_against(signature.operands.all()[operand].written ? HostAccess::Write
                                                                                                  : HostAccess::Read);
  }
  return waits;
}

// So that a thread which waits for this call, or for what it writes, can tell that it would wait for its own view.
void note_blockers(const Op& op, CallQueue& queue) {
  const auto access_to = [&](std::size_t operand) {
    return op.signature->operands.all()[operand].written ? HostAccess::Write : HostAccess::Read;
  };
  Storage::Blockers blockers;
  for (std::size_t operand = 0; operand < op.containers.size(); ++operand)
    op.containers[operand]->add_blockers(access_to(operand), blockers);
  if (op.result != nullptr && !blockers.empty()) {
    if (ViewWait::would_never_end(blockers)) refuse(op.signature->call, std::string("it ") + waits_in_a_circle);
    op.result->view_wait.emplace(blockers);
  }
  for (std::size_t operand = 0; operand < op.containers.size(); ++operand)
    op.containers[operand]->note_blocked_call(access_to(operand), blockers);
  std::erase_if(queue.blockers, [](const auto& view) { return view.expired(); });
  queue.blockers.merge(blockers);
}

bool must_go_alone(const Op& op) {
  const Signature& signature = *op.signature;
  // A plain callable that has never been timed may wait for anything, so no other call is made to wait for it.
  return !signature.can_be_batched || op.is_for_workers || op.directions != nullptr ||
         (signature.may_block && signature.seconds == 0 && signature.context.least_lanes == 0);
}

bool is_long(const Signature& signature) {
  return signature.seconds > 0 ? signature.seconds > long_call_seconds
                               : signature.placement.workload.elements >= elements_of_a_long_new_call;
}

} // namespace

void check_views(const Call& call) {
  if (open_views == 0) return;
  const std::lock_guard lock(submission_mutex());
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    if (call.arguments[index].storage) check_views_of_argument(call, index, *call.arguments[index].storage);
}

void enqueue(Op op, Turn turn) {
  const bool is_awaited = op.result != nullptr;
  OwnCalls own(call_queues().own(), is_awaited);
  CallQueue& queue = own.queue();
  // Flushing may drop the mutex, and a view may then open.
  bool is_alone = false;
  while (true) {
    op.is_for_workers |= may_wait_for_a_view(op);
    op.is_for_workers |= call_queues().async_calls().may_hold_back(op);
    is_alone = must_go_alone(op);
    if (queue.empty() || !(is_alone || queue.ends_before(op))) break;
    own.flush(!turn);
    // While this op waited in the queue, the flusher would start it alone, and later batches would begin in mid-step.
    if (!turn) own.limit_started();
  }
  if (op.is_for_workers && open_views > 0) note_blockers(op, queue);
  const Signature& signature = *op.signature;
  signature.account->add_call(signature.placement.left_out, signature.number);
  const bool is_urgent = !queue.has_a_long_call && is_long(signature);
  // The other threads must see at once that a view holds it back.
  const bool may_put_off = !turn && !op.is_for_workers;
  queue.push(std::move(op));
  if (is_alone || is_awaited) {
    own.flush(may_put_off);
    queue.note_pause();
  } else if (is_urgent) {
    queue.has_a_long_call = true;
    flusher().hurry();
  }
  flusher().note_call();
  turn = {};
  own.limit_started();
}

} // namespace asterism::detail
