#include "src/runtime/idle.hpp"

#include "schedulers/policy.hpp"
#include "src/runtime/launch.hpp"

#include <starpu.h>

namespace asterism::detail {
namespace {

constexpr std::chrono::milliseconds tick{10};

unsigned yield_core(void* /*unused*/) {
  std::this_thread::yield();
  return 1;
}

} // namespace

void Idling::start(const Machine& machine) {
  // Only our policy tells whether the CPU workers are busy.
  if (machine.has_free_core) spinning_ = Spinning::OnAFreeCore;
  else if (!machine.oversubscribed && policy::is_active()) spinning_ = Spinning::BesideAWorker;
  is_stopping_ = false;
  watcher_ = std::thread([this] { watch(); });
  if (machine.oversubscribed || is_one_of_several())
    yield_hook_ = starpu_progression_hook_register(yield_core, nullptr);
}

void Idling::stop() {
  spinning_ = Spinning::Never;
  if (!watcher_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  stop_asked_.notify_one();
  watcher_.join();
  if (yield_hook_ >= 0) starpu_progression_hook_deregister(yield_hook_);
  yield_hook_ = -1;
}

void Idling::add_user() {
  const std::lock_guard lock(mutex_);
  ++users_;
  set_paused(false);
}

void Idling::remove_user() {
  const std::lock_guard lock(mutex_);
  --users_;
  was_used_this_tick_ = true;
}

void Idling::resume() {
  const std::lock_guard lock(mutex_);
  was_used_this_tick_ = true;
  set_paused(false);
}

std::chrono::microseconds Idling::longest_spin() const {
  if (spinning_ == Spinning::Never) return {};
  return std::chrono::microseconds(spinning_ == Spinning::OnAFreeCore || policy::cpus_are_idle() ? 5000 : 500);
}

void Idling::set_paused(bool pause) {
  if (pause != is_paused_) pause ? starpu_pause() : starpu_resume();
  is_paused_ = pause;
}

// It keeps ticking during a pause, since the program may submit StarPU tasks of its own.
void Idling::watch() {
  std::unique_lock lock(mutex_);
  while (!stop_asked_.wait_for(lock, tick, [this] { return is_stopping_; })) {
    set_paused(users_ == 0 && !was_used_this_tick_ && starpu_task_nsubmitted() == 0);
    was_used_this_tick_ = false;
  }
  set_paused(false);
}

} // namespace asterism::detail
