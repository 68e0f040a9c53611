#include "src/runtime/failure.hpp"

#include "src/runtime/immortal.hpp"
#include "src/runtime/lifetime.hpp"

#include <asterism/wait.hpp>

#include <iostream>
#include <map>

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

void rethrow(const std::shared_ptr<Failure>& failure) {
  auto& unseen = immortal<Unseen>();
  {
    const std::lock_guard lock(unseen.mutex);
    unseen.by_call.erase(failure->call);
  }
  std::rethrow_exception(failure->exception);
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

void asterism::wait() {
  const detail::CallNumber last = detail::wait_for_calls(detail::running_machine().has_free_core);
  if (const auto failure = detail::take_oldest_unseen(last)) {
    failure->settled = true;
    detail::rethrow(failure);
  }
}
