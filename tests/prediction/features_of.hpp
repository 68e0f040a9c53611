#pragma once

#include "src/record/training.hpp"
#include "src/running.hpp"

#include <asterism/error.hpp>
#include <asterism/wait.hpp>

// What the platform model is told of the call that it makes. Throws if the call's cost cannot be told.
template <class Call>
asterism::detail::Features features_of(const Call& call) {
  const asterism::detail::Training training(asterism::detail::running_machine().teams.back());
  call();
  asterism::wait();
  return training.log->take().at(0).features;
}
