#include "src/execute/device_hold.hpp"

#include "src/execute/codelet.hpp"
#include "src/execute/dispatch.hpp"
#include "src/execute/running_batch.hpp"
#include "src/memory/starvation.hpp"

#include <thread>

namespace asterism::detail {
namespace {

// How long an idle device waits for a further batch. A program's own StarPU tasks may be waiting for it meanwhile.
constexpr std::chrono::microseconds longest_wait_for_a_batch{200};
constexpr unsigned polls_between_yields = 32;
// While a total is watched for. Asking the driver takes a microsecond.
constexpr unsigned polls_between_queries = 64;

} // namespace

bool DeviceHold::request(const Batch& /*batch*/) {
  static Codelet codelet(
      "batch", [](void** buffers, void* self) { static_cast<DeviceHold*>(self)->serve(buffers); },
      [](starpu_task* task, starpu_perfmodel_arch* /*arch*/, unsigned /*implementation*/) {
        return 1 + 1e6 * static_cast<const DeviceHold*>(task->cl_arg)->expected_seconds_;
      });
  const RunningBatch& first = *oldest_;
  self_ = shared_from_this();
  awake_.emplace();
  expected_seconds_ = first.schedule().seconds;
  starpu_task* const task = starpu_task_create();
  task->cl = codelet.get();
  task->tag_id = first.ops().front().id.number;
  attach(*task, uses_);
  task->prologue_callback_func = [](void* self) { static_cast<const DeviceHold*>(self)->charge_transfers(true); };
  // StarPU calls this after the kernels have ended and before it releases the tasks that depend on them.
  task->epilogue_callback_func = [](void* self) { static_cast<DeviceHold*>(self)->end(); };
  task->cl_arg = task->prologue_callback_arg = task->epilogue_callback_arg = this;
  bind_to(*team_, *first.ops().front().signature->machine, *task, 0, policy::Prefetch::Never);
  submit_task(task);
  return false;
}

// The worker's thread also moves data and runs other tasks, so it stays only while nothing else needs any worker.
void DeviceHold::serve(void** buffers) noexcept {
  count_running_task(team_->node, 1);
  charge_transfers(false);
  for (const TileUse& use : uses_)
    if (use.mode != STARPU_R) use.tile->host_is_current = false;
  DeviceBuffers& on_device = buffers_.emplace(*this, *team_, buffers);
  latest_end_ = Clock::now();
  for (unsigned polls = 1;; ++polls) {
    const bool closes =
        is_closed_ || idling().users() > 1 ||
        (launched_.empty() && oldest_ == nullptr && Clock::now() > latest_end_ + longest_wait_for_a_batch);
    if (!launched_.empty() && launched_.back()->has_failures()) {
      // It marks the tiles only when it ends, and the next batch must see that.
      if (oldest_has_ended(polls)) finish_oldest();
    } else if (RunningBatch* const next = next_batch(closes)) {
      launched_.push_back(next);
      next->launch(on_device);
    } else if (closes) {
      break;
    } else if (!launched_.empty() && oldest_has_ended(polls)) {
      finish_oldest();
    } else if (polls % polls_between_yields == 0) {
      // The program's thread may be on this core.
      std::this_thread::yield();
    }
  }
  backend_of(team_->kind).drop_marks();
}

RunningBatch* DeviceHold::next_batch(bool closes) {
  if (!closes && oldest_ == nullptr) return nullptr;
  const std::lock_guard lock(mutex_);
  if (closes) is_closed_ = true;
  return take_oldest();
}

bool DeviceHold::oldest_has_ended(unsigned polls) {
  const RunningBatch& oldest = *launched_.front();
  Backend& backend = backend_of(team_->kind);
  if (!oldest.has_a_mark()) return true;
  if (oldest.last_total().has_arrived()) {
    backend.drop_oldest_mark();
    return true;
  }
  try {
    return (!oldest.last_total().is_watched() || polls % polls_between_queries == 0) &&
           backend.oldest_mark_is_reached();
  } catch (...) {
    launched_.front()->fail_on_device(std::current_exception());
    return true;
  }
}

void DeviceHold::finish_oldest() {
  RunningBatch& oldest = *launched_.front();
  launched_.erase(launched_.begin());
  const Clock::time_point previous_end = std::exchange(latest_end_, Clock::now());
  oldest.finish_on_device(previous_end, latest_end_);
}

void DeviceHold::end() {
  const std::shared_ptr<DataHold> self = std::move(self_);
  // Those that it left to StarPU to watch ended one after another.
  const Clock::time_point now = Clock::now();
  double expected = 0;
  for (const RunningBatch* batch : launched_) expected += batch->schedule().seconds;
  if (!launched_.empty()) latest_end_ = std::max(latest_end_, launched_.front()->launch_time());
  const auto taken = now - latest_end_;
  buffers_.reset();
  awake_.reset();
  count_running_task(team_->node, -1);
  for (RunningBatch* batch : launched_) {
    const Clock::time_point previous_end = latest_end_;
    latest_end_ += std::chrono::duration_cast<Clock::duration>(taken * (batch->schedule().seconds / expected));
    batch->finish_on_device(previous_end, latest_end_);
  }
}

} // namespace asterism::detail
