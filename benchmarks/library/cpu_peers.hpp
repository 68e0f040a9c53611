// What an expert would use on the same cores. A library of its own, like the other CPU peers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace benchmark::library {

using Pair = std::pair<std::uint32_t, std::uint32_t>;

void sort_by_tbb(std::span<std::uint32_t> keys);
void sort_by_boost(std::span<std::uint32_t> keys);
// By their first members, and not stable.
void sort_by_tbb(std::span<Pair> pairs);
void sort_by_boost(std::span<Pair> pairs);

// The rest but the last use one core.
void deposit(std::span<double> cells, std::span<const int> keys, std::span<const double> values);

struct Edges {
  std::vector<std::size_t> offsets;
  std::vector<std::uint32_t> targets;
  std::vector<double> weights;
};

std::vector<int> levels_by_a_queue(const Edges& edges);
std::vector<double> distances_by_dijkstra(const Edges& edges);
std::vector<std::uint32_t> labels_by_union_find(const Edges& edges);

// OpenBLAS's own threads. It has one again afterwards, as Asterism would have left it.
void multiply(std::span<double> c, std::span<const double> a, std::span<const double> b, int side, int threads);

} // namespace benchmark::library
