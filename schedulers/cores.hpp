// While a farm runs, its jobs and the CPU workers take turns on the workers' cores, so that no more threads are busy
// than that. A free core goes first to a job that has waited for a call, then to a task, then to a new job. A new
// job that has waited long while no other ran counts as the first kind.
#pragma once

#include <cstddef>

namespace asterism::detail::cores {

void set_count(std::size_t count);
std::size_t count();

// While the program's own thread keeps a core busy with batches, an idle worker on that core sleeps. Even one that only
// yields would take up to half of it.
void note_core_of_the_program();
void forget_core_of_the_program();
bool is_on_core_of_the_program();

// Cores are rationed between these two.
void begin_farm();
void end_farm();
bool are_rationed();

// False if a worker that woke now would get no core.
bool may_be_free();

// One CPU worker's hold on a core.
class Seat {
public:
  // Returns false if the worker must not run a task now.
  [[nodiscard]] bool take();
  void leave();

private:
  bool is_taken_ = false;
};

// Whether no CPU worker has a task.
bool seats_are_empty();
// A worker calls it when it has taken a task, since new jobs may have been waiting for that.
void note_task_taken();

// The rest is for the thread of a job.
enum class Claim { NewJob, WaitingJob };

void take(Claim claim);
void give_back();
// Whether something should have this thread's core before a new job does.
bool is_wanted();

// While one exists its thread is blocked, and lends its core if it has one.
class Lent {
public:
  Lent();
  Lent(const Lent&) = delete;
  Lent& operator=(const Lent&) = delete;
  ~Lent();

private:
  bool had_core_;
};

bool this_thread_has_one();

} // namespace asterism::detail::cores
