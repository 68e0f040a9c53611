// StarPU's workers spin when they have nothing to do. This pauses them while the program has no use for them.
#pragma once

#include "src/runtime/machine.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace asterism::detail {

class Idling {
public:
  // On an oversubscribed machine, or beside MPI's thread, spinning workers also give way to threads that share their
  // core.
  void start(const Machine& machine);
  void stop();

  // How many Awakes there are.
  [[nodiscard]] int users() const { return users_; }
  void add_user();
  void remove_user();
  // For a task that is about to be submitted. It keeps the workers running, but does not count as a user.
  void resume();

  [[nodiscard]] std::chrono::microseconds longest_spin() const;

private:
  enum class Spinning { Never, BesideAWorker, OnAFreeCore };

  void set_paused(bool pause);
  void watch();

  std::atomic<Spinning> spinning_ = Spinning::Never;
  std::mutex mutex_;
  std::condition_variable stop_asked_;
  std::thread watcher_;
  bool is_stopping_ = false;
  bool is_paused_ = false;
  bool was_used_this_tick_ = false;
  std::atomic<int> users_ = 0;
  int yield_hook_ = -1;
};

Idling& idling();

// How long a waiting thread may spin, as things stand, without slowing the workers much.
inline std::chrono::microseconds longest_spin() { return idling().longest_spin(); }

// The workers run for as long as one of these exists.
class Awake {
public:
  Awake() { idling().add_user(); }
  Awake(const Awake&) = delete;
  Awake& operator=(const Awake&) = delete;
  ~Awake() { idling().remove_user(); }
};

} // namespace asterism::detail
