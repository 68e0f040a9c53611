#include "src/queue/call_queue.hpp"

#include "src/execute/batch_workers.hpp"
#include "src/plan/schedule_cache.hpp"
#include "src/record/kernel_builder.hpp"
#include "src/running.hpp"

namespace asterism::detail {
namespace {

// Between these lengths, a batch ends where a loop comes round to its first call again. So batches are all alike, and
// have whole steps to fuse. The first is short, so that the workers start soon.
struct BatchLengths {
  std::size_t least, most;
};
constexpr BatchLengths first_batch{24, 48};
constexpr BatchLengths later_batches{64, 256};
constexpr std::size_t weight_of_a_batched_call = 4;

constinit thread_local CallQueue* queue_of_thread = nullptr;

// Calls from later destructors get another queue.
struct QueueOwner {
  QueueOwner() = default;
  QueueOwner(const QueueOwner&) = delete;
  QueueOwner& operator=(const QueueOwner&) = delete;
  ~QueueOwner() {
    std::exchange(queue_of_thread, nullptr)->has_an_owner = false;
    // The thread may be in exit().
    kernel_builder().stop_early_at_exit();
  }
};

std::optional<Instance::Awaited> awaited_by(std::span<const Op> ops) {
  for (const Op& op : ops)
    if (const Instance::Awaited* const awaited = op.signature->instance->awaited();
        awaited != nullptr && !op.signature->placement.has_fixed_split() && op.directions == nullptr)
      return *awaited;
  return std::nullopt;
}

} // namespace

bool CallQueue::ends_before(const Op& op) const {
  if (ops_.empty()) return false;
  const Op& first = ops_.front();
  if (op.signature->placement.teams != first.signature->placement.teams) return true;
  const BatchLengths lengths = has_filled_a_batch_ ? later_batches : first_batch;
  return ops_.size() >= lengths.most ||
         (ops_.size() >= lengths.least && op.signature == first.signature && op.containers == first.containers);
}

void CallQueue::push(Op&& op) {
  for (const std::shared_ptr<Storage>& storage : op.containers)
    if (storage->queue != nullptr && storage->queue != this) storage->queue->settle();
  for (std::size_t operand = 0; operand < op.containers.size(); ++operand) {
    Storage& storage = *op.containers[operand];
    storage.queue = this;
    ++storage.queued_uses;
    if (op.signature->operands.all()[operand].written)
      storage.written_by.store(op.signature->placement.kinds, std::memory_order_relaxed);
  }
  op.id = new_call_id();
  if (op.result != nullptr) op.result->call = op.id.number;
  ops_.push_back(std::move(op));
}

// NOLINTNEXTLINE(bugprone-exception-escape): all that can be refused has been when the ops were recorded
std::optional<Instance::Awaited> CallQueue::flush(bool may_put_off) noexcept {
  std::optional<Instance::Awaited> awaited;
  has_filled_a_batch_ |= ops_.size() >= first_batch.least;
  const std::size_t done = start(ops_, may_put_off ? &awaited : nullptr);
  ops_.erase(ops_.begin(), ops_.begin() + static_cast<std::ptrdiff_t>(done));
  ticks_waited = 0;
  has_a_long_call = false;
  return awaited;
}

std::size_t CallQueue::start(std::span<Op> ops, std::optional<Instance::Awaited>* put_off_for) {
  if (put_off_for != nullptr) *put_off_for = awaited_by(ops);
  if (ops.empty() || (put_off_for != nullptr && *put_off_for)) return 0;
  Batch batch(ops);
  Schedule schedule = schedule_cache().schedule_for(batch);
  if (std::holds_alternative<OneByOne>(schedule)) {
    std::size_t done = 0;
    while (done < ops.size() && start(ops.subspan(done, 1), put_off_for) == 1) ++done;
    return done;
  }

  const CallNumber first = ops.front().id.number;
  const bool is_async = ops.front().signature->call.options.async;
  for (const Op& op : ops) {
    for (const std::shared_ptr<Storage>& storage : op.containers) {
      if (--storage->queued_uses == 0) storage->queue = nullptr;
      if (is_async) storage->latest_async_call = first;
    }
  }
  if (auto* const scheduled = std::get_if<ScheduledBatch>(&schedule)) {
    RunningBatch& running = batch_workers().new_batch();
    running.start(batch, std::move(*scheduled), this);
    add_started({running.ended(), first, weight_of_a_batched_call * ops.size(), &running});
  } else {
    auto& alone = std::get<CallSchedule>(schedule);
    const std::size_t tasks = alone.plan.cut.size() - 1;
    add_started({start_tasks(ops.front(), alone, unlocked_work), first, tasks});
  }
  if (is_async) call_queues().async_calls().add(first, started_.back().ended);
  return ops.size();
}

void CallQueue::add_started(Started started) {
  weight_ += started.weight;
  started_.push_back(std::move(started));
}

std::size_t CallQueue::dropped_bytes() const {
  std::size_t bytes = 0;
  for (const Op& op : ops_)
    for (const std::shared_ptr<Storage>& storage : op.containers)
      if (storage.use_count() == storage->queued_uses)
        bytes += storage->bytes() / static_cast<std::size_t>(storage->queued_uses);
  return bytes;
}

void CallQueue::take_ended(RecycledVector<RunningBatch*>& batches, bool looks_past_the_oldest) {
  const auto takes = [&](Started& started) {
    if (!started.ended->is_done()) return false;
    weight_ -= started.weight;
    if (started.batch != nullptr) batches.push_back(started.batch);
    started.ended = nullptr;
    return true;
  };
  while (first_started_ < started_.size() && takes(started_[first_started_])) ++first_started_;
  if (!looks_past_the_oldest && 2 * first_started_ < started_.size()) return;
  std::erase_if(started_, [&](Started& started) { return !started.ended || takes(started); });
  first_started_ = 0;
}

CallQueue& CallQueues::own() {
  Job* const job = Job::current();
  CallQueue*& queue = job != nullptr ? job->queue : queue_of_thread;
  if (queue != nullptr) return *queue;
  queue = &adopt();
  if (job == nullptr) static thread_local const QueueOwner owner;
  return *queue;
}

CallQueue* CallQueues::own_if_any() { return Job::current() != nullptr ? Job::current()->queue : queue_of_thread; }

CallQueue& CallQueues::adopt() {
  const std::lock_guard lock(submission_mutex());
  const auto is_spare = [](const CallQueue& queue) {
    return !queue.has_an_owner && queue.empty() &&
           std::ranges::all_of(queue.started(), [](const CallQueue::Started& each) { return each.ended->is_done(); });
  };
  const auto found = std::ranges::find_if(all_, is_spare);
  CallQueue& queue = found != all_.end() ? *found : all_.emplace_back();
  queue.has_an_owner = true;
  queue.note_pause();
  return queue;
}

} // namespace asterism::detail
