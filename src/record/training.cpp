#include "src/record/training.hpp"

#include "src/record/signature_cache.hpp"

#include <utility>

namespace asterism::detail {
namespace {

constinit thread_local Training* current_training = nullptr;
constinit std::atomic<bool> platform_model_is_used = true;

} // namespace

void ObservationLog::add(const Observation& observation) {
  const std::lock_guard lock(mutex_);
  observations_.push_back(observation);
}

std::vector<Observation> ObservationLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(observations_, {});
}

Training::Training(const Team& trained) : team(&trained) { current_training = this; }

Training::~Training() { current_training = nullptr; }

Training* Training::current() { return current_training; }

void forget_history() {
  instances().forget_all();
  signature_cache().clear();
}

void use_platform_model(bool uses) { platform_model_is_used = uses; }

bool uses_platform_model() { return platform_model_is_used; }

} // namespace asterism::detail
