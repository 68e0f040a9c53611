// Programs of one call each, none of which calibration has seen.
#pragma once

#include <asterism/asterism.hpp>

#include <functional>
#include <random>

namespace benchmark {

namespace ast = asterism;

// Without one, the planner decides.
using Split = std::optional<ast::Split>;

// Makes the call, waits until the host has its result, and gives a sum of some of that.
using Run = std::function<double(const Split&)>;

struct Program {
  std::string name;
  // On new containers in the host's memory. Each halving about halves the work.
  std::function<Run(int halvings)> prepare;
};

std::vector<Program> vector_programs();
std::vector<Program> grid_programs();

template <class Skeleton>
Skeleton with(const Split& split, const Skeleton& skeleton) {
  return split ? skeleton.split(*split) : skeleton;
}

// Numbers from 0 to `top`, the same each time.
template <class Container>
Container filled(Container container, double top = 1) {
  using T = typename Container::value_type;
  constexpr std::size_t period = 4099;
  std::minstd_rand random(static_cast<unsigned>(container.size()) + 1);
  std::vector<T> pattern(period);
  for (T& value : pattern) value = static_cast<T>(top * static_cast<double>(random() % 65536) / 65536);
  const auto view = container.write();
  for (std::size_t at = 0; at < view.size(); at += period)
    std::copy_n(pattern.begin(), std::min(period, view.size() - at), view.data() + at);
  return container;
}

template <class Container>
double sum_of_some(const Container& container) {
  const auto view = container.read();
  double sum = 0;
  for (std::size_t at = 0; at < view.size(); at += view.size() / 128 + 1) sum += static_cast<double>(view.data()[at]);
  return sum;
}

// `skeleton(out, inputs...)`, where the inputs are containers or values.
template <class Skeleton, class Output, class... Inputs>
Run writing(Skeleton skeleton, Output out, Inputs... inputs) {
  return [skeleton, out = std::move(out), ... inputs = std::move(inputs)](const Split& split) mutable {
    with(split, skeleton)(out, inputs...);
    return sum_of_some(out);
  };
}

} // namespace benchmark
