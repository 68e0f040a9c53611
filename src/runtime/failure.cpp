#include "src/runtime/failure.hpp"

#include "src/runtime/immortal.hpp"

#include <iostream>
#include <map>
#include <mutex>

namespace asterism::detail {
namespace {

struct Unseen {
  std::mutex mutex;
  std::map<CallNumber, std::shared_ptr<Failure>> by_call;
};

std::shared_ptr<Failure> take_oldest_unseen(CallNumber up_to) {
  auto& unseen = immortal<Unseen>();
  const std::lock_guard lock(unseen.mutex);
  if (unseen.by_call.empty() || unseen.by_call.begin()->first > up_to) return nullptr;
  return unseen.by_call.extract(unseen.by_call.begin()).mapped();
}

} // namespace

std::shared_ptr<Failure> record_failure(std::exception_ptr exception, CallNumber call) {
  auto failure = std::make_shared<Failure>();
  failure->exception = std::move(exception);
  failure->call = call;
  auto& unseen = immortal<Unseen>();
  const std::lock_guard lock(unseen.mutex);
  unseen.by_call.emplace(call, failure);
  return failure;
}

void record_inheritance(const std::shared_ptr<Failure>& failure, CallNumber call) {
  auto& unseen = immortal<Unseen>();
  const std::lock_guard lock(unseen.mutex);
  if (call > failure->seen_after) unseen.by_call.emplace(failure->call, failure);
}

void rethrow(const std::shared_ptr<Failure>& failure) {
  auto& unseen = immortal<Unseen>();
  {
    const std::lock_guard lock(unseen.mutex);
    unseen.by_call.erase(failure->call);
    failure->seen_after = last_call();
  }
  std::rethrow_exception(failure->exception);
}

void rethrow_oldest_unseen(CallNumber up_to) {
  if (const auto failure = take_oldest_unseen(up_to)) {
    failure->settled = true;
    rethrow(failure);
  }
}

void print_unseen_failures() {
  while (const auto failure = take_oldest_unseen(UINT64_MAX)) {
    std::cerr << "asterism: a call failed, and nothing waited for it or read its output";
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
