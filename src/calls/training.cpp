#include "src/calls/training.hpp"

#include "src/calls/instance.hpp"

namespace asterism::detail {
namespace {

constinit thread_local Training* current_training = nullptr;
constinit std::atomic<bool> platform_model_is_used = true;

} // namespace

Training::Training(const Team& trained) : team(&trained) { current_training = this; }

Training::~Training() { current_training = nullptr; }

Training* Training::current() { return current_training; }

void forget_history() { Instance::forget_all(); }

void use_platform_model(bool uses) { platform_model_is_used = uses; }

bool uses_platform_model() { return platform_model_is_used; }

} // namespace asterism::detail
