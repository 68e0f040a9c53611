#include "src/runtime/idle.hpp"

#include "schedulers/policy.hpp"
#include "src/runtime/immortal.hpp"

#include <starpu.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace asterism::detail {
namespace {

constexpr std::chrono::milliseconds tick{10};

enum class Spinning { Never, BesideAWorker, OnAFreeCore };

constinit std::atomic<Spinning> spinning = Spinning::Never;

struct Idling {
  std::mutex mutex;
  std::condition_variable stop_asked;
  std::thread watcher;
  bool stopping = false;
  bool paused = false;
  bool used_this_tick = false;
  int users = 0;
  int yield_hook = -1;

  void set_paused(bool pause) {
    if (pause != paused) pause ? starpu_pause() : starpu_resume();
    paused = pause;
  }

  // It keeps ticking during a pause, since the program may submit StarPU tasks of its own.
  void watch() {
    std::unique_lock lock(mutex);
    while (!stop_asked.wait_for(lock, tick, [this] { return stopping; })) {
      set_paused(users == 0 && !used_this_tick && starpu_task_nsubmitted() == 0);
      used_this_tick = false;
    }
    set_paused(false);
  }
};

unsigned yield_core(void* /*unused*/) {
  std::this_thread::yield();
  return 1;
}

} // namespace

std::chrono::microseconds longest_spin() {
  if (spinning == Spinning::Never) return {};
  return std::chrono::microseconds(spinning == Spinning::OnAFreeCore || policy::cpus_are_idle() ? 5000 : 500);
}

void start_idling(const Machine& machine) {
  // Only our policy tells whether the CPU workers are busy.
  if (machine.has_free_core) spinning = Spinning::OnAFreeCore;
  else if (!machine.oversubscribed && policy::is_active()) spinning = Spinning::BesideAWorker;
  auto& idling = immortal<Idling>();
  idling.stopping = false;
  idling.watcher = std::thread([&idling] { idling.watch(); });
  if (machine.oversubscribed) idling.yield_hook = starpu_progression_hook_register(yield_core, nullptr);
}

void stop_idling() {
  spinning = Spinning::Never;
  auto& idling = immortal<Idling>();
  if (!idling.watcher.joinable()) return;
  {
    const std::lock_guard lock(idling.mutex);
    idling.stopping = true;
  }
  idling.stop_asked.notify_one();
  idling.watcher.join();
  if (idling.yield_hook >= 0) starpu_progression_hook_deregister(idling.yield_hook);
  idling.yield_hook = -1;
}

Awake::Awake() {
  auto& idling = immortal<Idling>();
  const std::lock_guard lock(idling.mutex);
  ++idling.users;
  idling.set_paused(false);
}

Awake::~Awake() {
  auto& idling = immortal<Idling>();
  const std::lock_guard lock(idling.mutex);
  --idling.users;
  idling.used_this_tick = true;
}

} // namespace asterism::detail
