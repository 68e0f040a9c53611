// Notes tasks, transfers and messages as they happen. Each function does nothing unless a trace has begun.
#pragma once

#include "src/runtime/ledger.hpp"
#include "src/trace/recording.hpp"

#include <starpu.h>

#include <atomic>
#include <chrono>
#include <unordered_map>

namespace asterism::detail::trace {

using Clock = std::chrono::steady_clock;

struct Recorder {
  struct Watched {
    starpu_data_handle_t handle;
    std::size_t transfer;
  };

  [[nodiscard]] double time_of(Clock::time_point time) const;
  bool has_room();
  std::uint32_t add_lane(std::string name, unsigned memory);
  std::uint32_t own_lane();
  std::uint32_t number_of(const std::string& name);

  SpinLock lock;
  Recording recording;
  Clock::time_point origin;
  std::size_t room = 0;
  std::unordered_map<std::string, std::uint32_t> skeletons;
  std::size_t other_threads = 0;
  std::vector<Watched> watched;
  std::atomic<bool> is_watching = false;
  int hook = -1;
};

Recorder& the_recorder();

// StarPU must be running.
void begin(const Machine& machine, std::size_t ranks);
bool is_on();
Recording end();

// On the lane of the calling thread.
void add_task(const std::string& name, Clock::time_point start, Clock::time_point end);
// For as long as it exists, which is a job or a call that the thread runs itself. An inner one interrupts it.
class OwnTask {
public:
  // The name must outlive it.
  explicit OwnTask(const std::string& name) {
    if (is_on()) start(name);
  }
  OwnTask(const OwnTask&) = delete;
  OwnTask& operator=(const OwnTask&) = delete;
  ~OwnTask() {
    if (name_ != nullptr) stop();
  }

private:
  void start(const std::string& name);
  void stop();

  const std::string* name_ = nullptr;
  OwnTask* outer_ = nullptr;
  Clock::time_point start_;
};

// One that has not ended is watched until it has, or until its handle is forgotten.
void add_transfer(starpu_data_handle_t handle, unsigned from, unsigned to, std::size_t bytes, Clock::time_point start,
                  bool has_ended);
void forget(starpu_data_handle_t handle);

void add_message_end(bool is_outward, std::size_t peer, std::int64_t tag, std::size_t bytes);

} // namespace asterism::detail::trace
