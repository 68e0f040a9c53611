// Carries an exception from a task to the caller. What a failed call wrote is marked, and so is all computed from it.
#pragma once

#include "src/runtime/progress.hpp"

#include <exception>
#include <map>
#include <mutex>
#include <string>

namespace asterism::detail {

struct Failure {
  std::exception_ptr exception;
  std::string name; // of the call, as in the report
  CallNumber call = 0;
  CallerId job = 0;
  std::map<CallerId, CallNumber> caught; // by which jobs, and the last call made before that
  std::atomic<bool> settled = false;     // wait() has thrown it and its own job knows, so its marks no longer count
};

// On a tile whose contents a call failed to compute.
struct FailureMark {
  std::shared_ptr<Failure> failure;
  CallNumber call = 0;

  // `acknowledged` is the last call whose failure the tile's container has already thrown.
  [[nodiscard]] bool counts_after(CallNumber acknowledged) const {
    return failure && call > acknowledged && !failure->settled;
  }
};

struct UnseenFailures {
  std::atomic<bool> has_had_any = false; // until then, no tile has a mark
  std::mutex mutex;
  // Each job that has met a failure must hear of it.
  std::map<std::pair<CallNumber, CallerId>, std::shared_ptr<Failure>> by_call;
};

UnseenFailures& unseen_failures();

std::shared_ptr<Failure> record_failure(std::exception_ptr exception, const CallId& call, std::string name);

// For a call that ran ahead of an earlier one whose output it reads, and which has failed too.
void forget_failure(const Failure& failure);

// A call of another job, or made after the failure was caught, did not run either, and the next wait() must say so.
void record_inheritance(const std::shared_ptr<Failure>& failure, const CallId& call);

[[noreturn]] void rethrow(const std::shared_ptr<Failure>& failure);

// Among the calls of this thread's job, or outside a farm those of no job. Does nothing if there is none.
void rethrow_oldest_unseen(CallNumber up_to);

// Returns the oldest that a job has not seen, if any, and forgets the others.
std::exception_ptr take_failures_of(CallerId job);

void print_unseen_failures();

} // namespace asterism::detail
