#include "cpu_peers.hpp"

#include <boost/sort/block_indirect_sort/block_indirect_sort.hpp>
#include <cblas.h>
#include <tbb/parallel_sort.h>

#include <cmath>
#include <numeric>
#include <queue>

namespace benchmark::library {
namespace {

constexpr auto by_first = [](const Pair& a, const Pair& b) { return a.first < b.first; };

} // namespace

void sort_by_tbb(std::span<std::uint32_t> keys) { tbb::parallel_sort(keys.begin(), keys.end()); }
void sort_by_boost(std::span<std::uint32_t> keys) {
  boost::sort::block_indirect_sort(keys.data(), keys.data() + keys.size());
}
void sort_by_tbb(std::span<Pair> pairs) { tbb::parallel_sort(pairs.begin(), pairs.end(), by_first); }
void sort_by_boost(std::span<Pair> pairs) {
  boost::sort::block_indirect_sort(pairs.data(), pairs.data() + pairs.size(), by_first);
}

void deposit(std::span<double> cells, std::span<const int> keys, std::span<const double> values) {
  for (std::size_t at = 0; at < keys.size(); ++at) cells[static_cast<std::size_t>(keys[at])] += values[at];
}

std::vector<int> levels_by_a_queue(const Edges& edges) {
  std::vector<int> levels(edges.offsets.size() - 1, -1);
  std::vector<std::uint32_t> queue{0};
  queue.reserve(levels.size());
  levels[0] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::uint32_t from = queue[next];
    for (std::size_t edge = edges.offsets[from]; edge < edges.offsets[from + 1]; ++edge) {
      if (levels[edges.targets[edge]] >= 0) continue;
      levels[edges.targets[edge]] = levels[from] + 1;
      queue.push_back(edges.targets[edge]);
    }
  }
  return levels;
}

std::vector<double> distances_by_dijkstra(const Edges& edges) {
  using Entry = std::pair<double, std::uint32_t>;
  std::vector<double> distances(edges.offsets.size() - 1, HUGE_VAL);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
  nearest.emplace(distances[0] = 0, 0);
  while (!nearest.empty()) {
    const auto [distance, from] = nearest.top();
    nearest.pop();
    if (distance > distances[from]) continue;
    for (std::size_t edge = edges.offsets[from]; edge < edges.offsets[from + 1]; ++edge)
      if (const double next = distance + edges.weights[edge]; next < distances[edges.targets[edge]])
        nearest.emplace(distances[edges.targets[edge]] = next, edges.targets[edge]);
  }
  return distances;
}

std::vector<std::uint32_t> labels_by_union_find(const Edges& edges) {
  std::vector<std::uint32_t> parents(edges.offsets.size() - 1);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::uint32_t id) {
    while (parents[id] != id) id = parents[id] = parents[parents[id]];
    return id;
  };
  for (std::uint32_t from = 0; from < parents.size(); ++from) {
    for (std::size_t edge = edges.offsets[from]; edge < edges.offsets[from + 1]; ++edge) {
      const auto [low, high] = std::minmax({root_of(from), root_of(edges.targets[edge])});
      parents[high] = low;
    }
  }
  for (std::uint32_t& parent : parents) parent = parents[parent];
  return parents;
}

void multiply(std::span<double> c, std::span<const double> a, std::span<const double> b, int side, int threads) {
  openblas_set_num_threads(threads);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, a.data(), side, b.data(), side, 0,
              c.data(), side);
  openblas_set_num_threads(1);
}

} // namespace benchmark::library
