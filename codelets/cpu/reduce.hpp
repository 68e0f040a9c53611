// The operator must be associative. It sees real operands only, in order unless it is commutative.
#pragma once

#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/stencil.hpp>
#include <asterism/codelets/cpu/traffic.hpp>

#include <bit>
#include <optional>
#include <type_traits>

namespace asterism::detail::cpu {

template <class T, class Operator>
void append(std::optional<T>& total, T value, const Operator& op) {
  if (total) total.emplace(op(*total, value));
  else total.emplace(std::move(value));
}

// Folds leaf(first) to leaf(last - 1) in a balanced tree.
template <class Leaf, class Operator>
std::invoke_result_t<Leaf, std::size_t> fold_pairwise(std::size_t first, std::size_t last, const Leaf& leaf,
                                                      const Operator& op) {
  if (last - first == 1) return leaf(first);
  const std::size_t middle = first + (last - first) / 2;
  const auto left = fold_pairwise(first, middle, leaf, op);
  return op(left, fold_pairwise(middle, last, leaf, op));
}

template <class T, class Run, class Operator>
T fold_in_order(const Run& run, const Operator& op) {
  static_assert(group == 4);
  T total = run[0];
  std::size_t step = 1;
  if constexpr (Run::is_interior && std::is_arithmetic_v<T>)
    for (; step + group <= run.count; step += group)
      total = op(total, op(op(run[step], run[step + 1]), op(run[step + 2], run[step + 3])));
  for (; step < run.count; ++step) total = op(total, run[step]);
  return total;
}

template <std::size_t Lanes, class T, class Run, class Operator>
T fold_in_lanes(const Run& run, const Operator& op) {
  T lanes[Lanes];
  for (std::size_t lane = 0; lane < Lanes; ++lane) lanes[lane] = run[lane];
  std::size_t step = Lanes;
  for (; step + Lanes <= run.count; step += Lanes) {
    prefetch(run.source, run.start.flat + step, Lanes);
    for (std::size_t lane = 0; lane < Lanes; ++lane) lanes[lane] = op(lanes[lane], run[step + lane]);
  }
  for (std::size_t lane = 0; lane < run.count - step; ++lane) lanes[lane] = op(lanes[lane], run[step + lane]);
  for (std::size_t half = Lanes / 2; half > 0; half /= 2)
    for (std::size_t lane = 0; lane < half; ++lane) lanes[lane] = op(lanes[lane], lanes[lane + half]);
  return lanes[0];
}

template <class T, class Run, class Operator>
T fold_run(const Run& run, const Operator& op, bool commutative) {
  if constexpr (Run::is_interior && std::is_trivial_v<T> && std::is_default_constructible_v<T> && sizeof(T) <= 16) {
    constexpr std::size_t lanes = std::bit_floor(lane_bytes / sizeof(T));
    if (commutative && run.count >= lanes) return fold_in_lanes<lanes, T>(run, op);
  }
  return fold_in_order<T>(run, op);
}

// The range must not be empty.
template <class Source, class Operator>
auto reduce(const Source& source, const Operator& op, bool commutative, std::size_t first, std::size_t last) {
  using T = typename Source::value_type;
  const auto fold_one_block = [&](std::size_t block) {
    const std::size_t begin = first + block * fold_block;
    return vectorised(source.grid, [&] {
      std::optional<T> total;
      for_each_run(source, begin, std::min(last, begin + fold_block),
                   [&](const auto run) { append(total, fold_run<T>(run, op, commutative), op); });
      return std::move(total).value();
    });
  };
  return fold_pairwise(0, divide_up(last - first, fold_block), fold_one_block, op);
}

// A function that writes cannot be vectorised.
template <class Source, class Operator>
  requires Source::writes
auto reduce(const Source& source, const Operator& op, bool /*commutative*/, std::size_t first, std::size_t last) {
  return run_unfused([&] {
    const Source local = source;
    std::optional<typename Source::value_type> total;
    for (std::size_t at = first; at < last; ++at) append(total, local(at), op);
    return total.value();
  });
}

} // namespace asterism::detail::cpu
