#include "src/runtime/exit_gate.hpp"

#include "src/running.hpp"
#include "src/runtime/job.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace asterism::detail {
namespace {

using GateTime = std::chrono::steady_clock::time_point;

constexpr std::chrono::seconds usual_rest_of_exit{1};
constexpr GateTime never_closed{};

constinit std::atomic<int> threads_inside = 0;
constinit std::atomic<GateTime> gate_opens_at = never_closed;
constinit thread_local int nesting = 0;
constinit thread_local bool is_exiting = false;

// The exiting thread waits for the workers, and for the jobs of farms.
bool must_wait_at_gate() {
  return another_thread_is_exiting() && !on_worker_thread() && Job::current() == nullptr &&
         std::chrono::steady_clock::now() < gate_opens_at.load();
}

} // namespace

InLibrary::InLibrary() {
  if (nesting++ > 0) return;
  for (++threads_inside; must_wait_at_gate(); ++threads_inside) {
    --threads_inside;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

InLibrary::~InLibrary() {
  if (--nesting == 0) --threads_inside;
}

ClosedExitGate::ClosedExitGate() {
  is_exiting = true;
  gate_opens_at = GateTime::max();
}

ClosedExitGate::~ClosedExitGate() { gate_opens_at = std::chrono::steady_clock::now() + usual_rest_of_exit; }

bool other_threads_are_in_library() { return threads_inside > (nesting > 0 ? 1 : 0); }

bool another_thread_is_exiting() { return gate_opens_at.load() != never_closed && !is_exiting; }

} // namespace asterism::detail
