// Sorts, sums by key, products and graphs of long diameter, beside their CPU peers.
#include "cases.hpp"
#include "cpu_peers.hpp"

#include <asterism/asterism.hpp>

#include <numeric>

namespace ast = asterism;

namespace benchmark::library {
namespace {

using std::size_t;
using Words = std::vector<std::uint32_t>;

// Each first copies the unsorted input.
void time_sorts(bool is_small) {
  const Words given = drawn<std::uint32_t>(is_small ? 1 << 15 : 1 << 26, 1UL << 32);
  const ast::Vector<std::uint32_t> input(given);
  ast::Vector<std::uint32_t> keys(given.size());
  Words words;
  const auto peer = [&](void (*sort)(std::span<std::uint32_t>)) { return [&, sort] { sort(words = given); }; };
  const auto is_sorted = [&] { return std::ranges::is_sorted(words); };
  race("sort", 1,
       {{"oneTBB", peer(sort_by_tbb), is_sorted},
        {"Boost.Sort", peer(sort_by_boost), is_sorted},
        {"Asterism",
         [&] {
           ast::copy(keys, input);
           ast::sort(keys);
         },
         [&] { return keys.to_vector() == words; }}});

  std::vector<Pair> pairs(given.size());
  ast::Vector<std::uint32_t> values(given.size());
  const auto of_pairs = [&](void (*sort)(std::span<Pair>)) {
    return [&, sort] {
      for (std::uint32_t at = 0; at < given.size(); ++at) pairs[at] = {given[at], at};
      sort(pairs);
    };
  };
  const auto are_sorted = [&] { return std::ranges::equal(pairs, words, {}, &Pair::first); };
  race("sort of pairs", 1,
       {{"oneTBB", of_pairs(sort_by_tbb), are_sorted},
        {"Boost.Sort", of_pairs(sort_by_boost), are_sorted},
        {"Asterism",
         [&] {
           ast::copy(keys, input);
           ast::iota(values);
           ast::sort_by_key(keys, values);
         },
         [&] { return std::ranges::equal(values.read(), words, {}, [&](std::uint32_t at) { return given[at]; }); }}});
}

ASTERISM_FUNCTION(void, emit_pair, (ast::Emitter<int, double> emit, int key, double value), { emit(key, value); });
ASTERISM_FUNCTION(void, emit_count, (ast::Emitter<int, int> emit, int key), { emit(key, 1); });

void time_deposit(bool is_small) {
  constexpr size_t side = 256;
  const auto keys = drawn<int>(is_small ? 1 << 15 : 1 << 24, side * side);
  const auto values = drawn<double>(keys.size(), 100);
  const ast::Vector<int> own_keys(keys);
  const ast::Vector<double> own_values(values);
  std::vector<double> cells(side * side);
  ast::Matrix<double> grid(side, side);
  race("deposit", 1.5,
       {{"a loop on one core",
         [&] {
           std::ranges::fill(cells, 0);
           deposit(cells, keys, values);
         },
         [&] { return std::reduce(cells.begin(), cells.end()) == std::reduce(values.begin(), values.end()); }},
        {"Asterism",
         [&] {
           ast::fill(grid, 0);
           ast::MapReduceByKey(emit_pair, std::plus<>{}).unordered().into(grid, own_keys, own_values);
         },
         [&] { return grid.to_vector() == cells; }}});
}

void time_emitted_keys(bool is_small) {
  for (const int gap : {1, 200}) {
    auto numbers = drawn<int>(is_small ? 1 << 15 : 1 << 25, 10'000'000);
    for (int& number : numbers) number *= gap;
    const ast::Vector<int> keys(numbers);
    ast::KeyTotals<ast::Vector<int>, int> given;
    ast::KeyTotals<ast::Vector<int>, int> emitted;
    race(gap == 1 ? "emitted keys" : "emitted keys, spread", 3,
         {{"ReduceByKey", [&] { given = ast::ReduceByKey(std::plus<>{})(keys, 1); },
           [&] { return ast::Reduce(std::plus<>{})(given.totals) == std::ssize(numbers); }},
          {"Asterism", [&] { emitted = ast::MapReduceByKey(emit_count, std::plus<>{})(keys); },
           [&] {
             return emitted.keys.to_vector() == given.keys.to_vector() &&
                    emitted.totals.to_vector() == given.totals.to_vector();
           }}});
  }
}

void time_product(bool is_small) {
  const size_t side = is_small ? 100 : 4096;
  auto a = drawn<double>(side * side, 10);
  auto b = drawn<double>(side * side, 11);
  std::vector<double> c(side * side);
  ast::Matrix<double> left(side, side);
  ast::Matrix<double> right(side, side);
  ast::Matrix<double> out(side, side);
  std::ranges::copy(a, left.write().begin());
  std::ranges::copy(b, right.write().begin());
  const auto first_is_right = [&] {
    double sum = 0;
    for (size_t at = 0; at < side; ++at) sum += a[at] * b[at * side];
    return c[0] == sum;
  };
  race("dgemm", 1.05,
       {{"OpenBLAS",
         [&] { multiply(c, a, b, static_cast<int>(side), static_cast<int>(ast::worker_count(ast::Device::Cpu))); },
         first_is_right},
        {"Asterism", [&] { ast::blas::gemm(out, left, right); }, [&] { return out.to_vector() == c; }}});
}

// Each vertex has an edge to its four neighbours, with a weight from 1 to 100.
void time_grid_graph(bool is_small) {
  const int side = is_small ? 50 : 1000;
  std::vector<int> sources;
  std::vector<int> targets;
  for (int id = 0; id < side * side; ++id) {
    for (const int next : {id - side, id % side > 0 ? id - 1 : -1, id % side + 1 < side ? id + 1 : -1, id + side}) {
      if (next < 0 || next >= side * side) continue;
      sources.push_back(id);
      targets.push_back(next);
    }
  }
  auto weights = drawn<double>(sources.size(), 100);
  for (double& weight : weights) ++weight;
  const auto vertices = static_cast<size_t>(side) * static_cast<size_t>(side);
  const ast::Graph graph(vertices, ast::Vector(sources), ast::Vector(targets), ast::Vector(weights));
  const Edges edges{graph.out_edges().offsets().to_vector(), graph.out_edges().columns().to_vector(),
                    graph.out_edges().to_vector()};
  const auto against = [&](const char* name, double target, const char* peer, const auto& by_peer, const auto& by_us) {
    decltype(by_peer(edges)) expected;
    decltype(by_us()) actual;
    race(name, target,
         {{peer, [&] { expected = by_peer(edges); }, [&] { return expected.size() == vertices; }},
          {"Asterism", [&] { actual = by_us(); }, [&] { return actual.to_vector() == expected; }}});
  };
  against("grid, BFS", 2, "a queue", levels_by_a_queue, [&] { return ast::bfs(graph, 0); });
  against("grid, shortest paths", 2, "Dijkstra", distances_by_dijkstra, [&] { return ast::shortest_paths(graph, 0); });
  against("grid, components", 1.5, "union-find", labels_by_union_find,
          [&] { return ast::connected_components(graph); });
}

} // namespace

Cases cpu_cases() {
  return {{"sort", time_sorts},
          {"deposit", time_deposit},
          {"keys", time_emitted_keys},
          {"gemm", time_product},
          {"grid", time_grid_graph}};
}

} // namespace benchmark::library
