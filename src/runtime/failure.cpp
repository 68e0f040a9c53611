#include "src/runtime/failure.hpp"

#include "src/runtime/job.hpp"
#include "src/runtime/world.hpp"

#include <algorithm>
#include <iostream>

namespace asterism::detail {
namespace {

CallerId current_job_id() { return Job::current() != nullptr ? Job::current()->id : 0; }

std::shared_ptr<Failure> take_oldest_unseen(CallNumber up_to, CallerId job) {
  auto& unseen = unseen_failures();
  const std::lock_guard lock(unseen.mutex);
  const auto oldest = std::ranges::find(unseen.by_call, job, [](const auto& entry) { return entry.first.second; });
  if (oldest == unseen.by_call.end() || oldest->first.first > up_to) return nullptr;
  std::shared_ptr<Failure> failure = std::move(unseen.by_call.extract(oldest).mapped());
  if (!unseen.by_call.contains({failure->call, failure->job})) failure->settled = true;
  return failure;
}

} // namespace

std::shared_ptr<Failure> record_failure(std::exception_ptr exception, const CallId& call, std::string name) {
  if (call.others_count_on_it) end_job(exception);
  auto failure = std::make_shared<Failure>();
  failure->exception = std::move(exception);
  failure->name = std::move(name);
  failure->call = call.number;
  failure->job = call.job;
  auto& unseen = unseen_failures();
  const std::lock_guard lock(unseen.mutex);
  unseen.has_had_any = true;
  unseen.by_call.emplace(std::pair(call.number, call.job), failure);
  return failure;
}

void forget_failure(const Failure& failure) {
  auto& unseen = unseen_failures();
  const std::lock_guard lock(unseen.mutex);
  unseen.by_call.erase({failure.call, failure.job});
}

void record_inheritance(const std::shared_ptr<Failure>& failure, const CallId& call) {
  auto& unseen = unseen_failures();
  const std::lock_guard lock(unseen.mutex);
  const auto caught = failure->caught.find(call.job);
  if (caught == failure->caught.end() || call.number > caught->second)
    unseen.by_call.emplace(std::pair(failure->call, call.job), failure);
}

void rethrow(const std::shared_ptr<Failure>& failure) {
  auto& unseen = unseen_failures();
  {
    const std::lock_guard lock(unseen.mutex);
    unseen.by_call.erase({failure->call, current_job_id()});
    failure->caught[current_job_id()] = last_call();
  }
  std::rethrow_exception(failure->exception);
}

void rethrow_oldest_unseen(CallNumber up_to) {
  if (const auto failure = take_oldest_unseen(up_to, current_job_id())) rethrow(failure);
}

std::exception_ptr take_failures_of(CallerId job) {
  std::exception_ptr oldest;
  while (const auto failure = take_oldest_unseen(UINT64_MAX, job))
    if (!oldest) oldest = failure->exception;
  return oldest;
}

void print_unseen_failures() {
  while (const auto failure = take_oldest_unseen(UINT64_MAX, 0)) {
    std::cerr << "asterism: a call failed (" << failure->name << "), and nothing waited for it or read its output";
    try {
      std::rethrow_exception(failure->exception);
    } catch (const std::exception& error) {
      std::cerr << ": " << error.what() << '\n';
    } catch (...) {
      std::cerr << '\n';
    }
  }
}

} // namespace asterism::detail
