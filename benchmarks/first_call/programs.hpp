// Programs of one call each, none of which calibration has seen.
#pragma once

#include <asterism/asterism.hpp>

#include <functional>
#include <random>

namespace benchmark {

namespace ast = asterism;

// Without one, the planner decides.
using Split = std::optional<ast::Split>;

struct Way {
  Split split;
  bool by_hand = false; // with plain loops and no skeleton
};

// Makes the call, waits until the host has its result, and gives a sum of some of that.
using Run = std::function<double(const Way&)>;

struct Program {
  std::string name;
  // On new containers in the host's memory. Each halving about halves the work.
  std::function<Run(int halvings)> prepare;
};

std::vector<Program> vector_programs();
std::vector<Program> grid_programs();
// Written after the last change to the platform model and the planner, which were tuned with the others in view.
std::vector<Program> unseen_programs();

template <class Skeleton>
Skeleton with(const Way& way, const Skeleton& skeleton) {
  return way.split ? skeleton.split(*way.split) : skeleton;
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

template <class Element>
double sum_of_some(std::size_t size, const Element& element) {
  double sum = 0;
  for (std::size_t at = 0; at < size; at += size / 128 + 1) sum += static_cast<double>(element(at));
  return sum;
}

template <class Container>
auto plain(const Container& container) {
  if constexpr (requires { container.to_vector(); }) return container.to_vector();
  else return container;
}

// `call(way, out, inputs...)` writes all of the output. `by_hand(at, inputs...)` gives one of its elements, and takes
// containers as vectors.
template <class Call, class ByHand, class Output, class... Inputs>
Run writing(Call call, ByHand by_hand, Output out, Inputs... inputs) {
  return [call, by_hand, out = std::move(out), ... inputs = std::move(inputs)](const Way& way) mutable {
    if (way.by_hand)
      return sum_of_some(out.size(),
                         [by_hand, ... all = plain(inputs)](std::size_t at) { return by_hand(at, all...); });
    call(way, out, inputs...);
    const auto view = out.read();
    return sum_of_some(view.size(), [&](std::size_t at) { return view.data()[at]; });
  };
}

// For a skeleton that takes the inputs as they are.
template <class Skeleton>
auto calling(Skeleton skeleton) {
  return [skeleton](const Way& way, auto&... arguments) { with(way, skeleton)(arguments...); };
}

// The neighbourhood of a cell, copied out with duplicated edges.
template <class T, int Rank>
class Patch {
public:
  Patch(const std::vector<T>& grid, const std::array<long, std::size_t{Rank}>& extents, std::size_t cell, int radius) {
    const long side = 2L * radius + 1;
    long count = 1;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      region.radius[axis] = radius;
      region.internal.axes[axis] = {count, 0, side, 0, radius, radius, true};
      count *= side;
    }
    for (long place = 0; place < count; ++place) {
      long source = 0;
      for (long axis = Rank - 1, stride = 1, rest = place; axis >= 0; --axis, rest /= side) {
        const long extent = extents[static_cast<std::size_t>(axis)];
        source += stride * std::clamp(static_cast<long>(cell) / stride % extent + rest % side - radius, 0L, extent - 1);
        stride *= extent;
      }
      cells_.push_back(grid[static_cast<std::size_t>(source)]);
    }
    region.internal.corner = cells_.data();
  }
  Patch(const Patch&) = delete;
  Patch& operator=(const Patch&) = delete;
  ~Patch() = default;

  ast::detail::Region<T, Rank> region{};

private:
  std::vector<T> cells_;
};

} // namespace benchmark
