// The kinds of call that several programs make.
#pragma once

#include "programs.hpp"

#include <numeric>

namespace benchmark {

inline std::size_t size(int log2, int halvings) { return std::size_t{1} << std::max(log2 - halvings, 6); }

template <class Make>
Program sized(const char* name, int log2, Make make) {
  return {name, [=](int halvings) -> Run { return make(size(log2, halvings)); }};
}

inline ast::Vector<float> floats(std::size_t count, double top = 1) { return filled(ast::Vector<float>(count), top); }

// Map(f) over containers and values.
template <class F, class Output, class... Inputs>
Run mapping(F f, Output out, Inputs... inputs) {
  const auto by_hand = [f](std::size_t at, const auto&... all) {
    const auto element = [at](const auto& input) {
      if constexpr (requires { input[at]; }) return input[at];
      else return input;
    };
    return f(element(all)...);
  };
  return writing(calling(ast::Map(f)), by_hand, std::move(out), std::move(inputs)...);
}

template <class F, class Op>
Run folding(F f, Op op, std::size_t n) {
  return [f, op, x = floats(n), y = floats(n, 2)](const Way& way) {
    if (!way.by_hand) return double{with(way, ast::MapReduce(f, op))(x, y)};
    const auto xs = plain(x);
    return std::inner_product(xs.begin(), xs.end(), plain(y).begin(), 0.0, op,
                              [f](float a, float b) { return double{f(a, b)}; });
  };
}

// `skeleton(out, inputs..., whole(table))`, where the table comes first among the inputs.
template <class Skeleton>
auto calling_with_table(Skeleton skeleton) {
  return [skeleton](const Way& way, auto& out, const auto& table, const auto&... inputs) {
    with(way, skeleton)(out, inputs..., ast::whole(table));
  };
}

inline ast::Vec<float> all_of(const std::vector<float>& table) { return {table.data(), table.size()}; }

template <class F, class Input>
Run looking_up(F f, ast::Vector<float> table, Input input) {
  const auto by_hand = [f](std::size_t at, const auto& entries, const auto& in) { return f(in[at], all_of(entries)); };
  ast::Vector<float> out(input.size());
  return writing(calling_with_table(ast::Map(f)), by_hand, std::move(out), std::move(table), std::move(input));
}

template <class Grid, class F>
Run filtering(F f, int radius, std::size_t rows, std::size_t cols, double top = 1) {
  const auto by_hand = [=](std::size_t at, const auto& grid) {
    return f(Patch<typename Grid::value_type, 2>(grid, {static_cast<long>(rows), static_cast<long>(cols)}, at, radius)
                 .region);
  };
  return writing(calling(ast::MapOverlap(f).radius(radius, radius)), by_hand, Grid(rows, cols),
                 filled(Grid(rows, cols), top));
}

} // namespace benchmark
