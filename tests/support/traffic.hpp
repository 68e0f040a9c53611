#pragma once

#include <asterism/report.hpp>

// By this rank, to others.
template <class Action>
std::size_t bytes_sent_by(const Action& action) {
  const std::size_t before = asterism::report().bytes_to_ranks;
  action();
  return asterism::report().bytes_to_ranks - before;
}
