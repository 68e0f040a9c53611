// Graph algorithms, written on Pregel.
#pragma once

#include <asterism/pregel.hpp>

namespace asterism {
namespace detail {

ASTERISM_FUNCTION(void, bfs_vertex, (Vertex * vertex, int* level, int* message, size_t source), {
  vote_to_halt(vertex);

  if (!vertex->has_message && vertex->id != source) return;
  *level = *message = (int)vertex->superstep;
  send(vertex);
  retire(vertex);
});

ASTERISM_FUNCTION(void, path_vertex, (Vertex * vertex, double* distance, double* message, size_t source), {
  vote_to_halt(vertex);
  if (vertex->superstep == 0) *message = 0;
  if (vertex->superstep == 0 ? vertex->id != source : !(*message < *distance)) return;
  *distance = *message;
  send(vertex);
});

ASTERISM_FUNCTION(void, component_vertex, (Vertex * vertex, uint32_t* label, uint32_t* message), {
  vote_to_halt(vertex);
  if (vertex->superstep == 0) *message = (uint32_t)vertex->id;
  else if (*message >= *label) return;
  *label = *message;
  send(vertex);
});

ASTERISM_STRUCT(RankTotals, { double of_sinks, change; });

ASTERISM_FUNCTION(RankTotals, joined_rank_totals, (RankTotals a, RankTotals b), {
  const RankTotals sum = {a.of_sinks + b.of_sinks, a.change + b.change};
  return sum;
});

ASTERISM_FUNCTION(void, rank_vertex,
                  (Vertex * vertex, double* rank, double* message, RankTotals* share, RankTotals last, double damping,
                   double even),
                  {
                    const double received = (vertex->has_message ? *message : 0) + even * last.of_sinks;
                    const double next = vertex->superstep == 0 ? even : (1 - damping) * even + damping * received;
                    share->change = abs(next - *rank);
                    *rank = next;
                    if (vertex->out_degree == 0) share->of_sinks = next;
                    else *message = next / (double)vertex->out_degree;
                    send(vertex);
                  });

inline void check_source(const char* name, const Graph& graph, std::size_t source) {
  if (source >= graph.vertices())
    refuse(name, {},
           "the source is " + std::to_string(source) + ", but there are " + std::to_string(graph.vertices()) +
               " vertices");
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

// They are made where the edges are.
template <class T, class Compiler>
Later<Vector<T>, Compiler> new_states(const char* name, const Graph& graph, T value = 0) {
  const Steps steps = Steps::near(name, {}, graph.in_edges().columns());
  return steps.made<T>(graph.vertices(), Identity{}, value);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// These return Vectors. That is left to be deduced, since GCC 13 cannot mangle nvcc's spelling of a Vector that an
// earlier line of the program got from a deduction guide.

// The fewest edges from the source to each vertex, or -1 if there is no path.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto bfs(const Graph& graph, std::size_t source) {
  detail::check_source("bfs", graph, source);
  auto levels = detail::new_states<int, Compiler>("bfs", graph, -1);
  Pregel(detail::bfs_vertex, keep_first).name("bfs")(graph, levels, source);
  return levels;
}

// The least sum of weights from the source to each vertex, or infinity. It throws if a cycle on the way is negative.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto shortest_paths(const Graph& graph, std::size_t source) {
  constexpr const char* name = "shortest_paths";
  detail::check_source(name, graph, source);
  auto distances = detail::new_states<double, Compiler>(name, graph, std::numeric_limits<double>::infinity());
  // A path has fewer edges than there are vertices, and one more superstep finds nothing new.
  const std::size_t too_many = graph.vertices() + 2;
  const auto relax = Pregel(detail::path_vertex, minimum).along_edges(std::plus<>{}).name(name).supersteps(too_many);
  if (relax(graph, distances, source) == too_many)
    detail::refuse(name, {}, "the source reaches a cycle whose weights sum to less than 0");
  return distances;
}

// For each vertex, the least vertex that it is joined to by edges in either direction.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto connected_components(const Graph& graph) {
  auto labels = detail::new_states<std::uint32_t, Compiler>("connected_components", graph);
  Pregel(detail::component_vertex, minimum).name("connected_components")(graph.undirected<Compiler>(), labels);
  return labels;
}

struct PageRankOptions {
  double damping = 0.85;
  double tolerance = 1e-10; // for the sum of the errors
  std::size_t most_steps = std::numeric_limits<std::size_t>::max();
};

// It ignores weights, and spreads a sink's rank evenly. The ranks sum to 1.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto pagerank(const Graph& graph, const PageRankOptions& options = {}) {
  const double damping = options.damping;
  if (!(damping >= 0 && damping < 1 && options.tolerance > 0))
    detail::refuse("pagerank", {}, "the damping must be at least 0 and below 1, and the tolerance above 0");
  // Each step shrinks the error by the damping, which bounds it where rounding keeps the change from vanishing.
  const double enough = std::clamp(std::ceil(std::log(options.tolerance / 2) / std::log(damping)), 1.0, 1e18);
  auto ranks = detail::new_states<double, Compiler>("pagerank", graph);
  Pregel(detail::rank_vertex, std::plus<>{})
      .aggregate(detail::joined_rank_totals, detail::RankTotals{})
      .until([&](const detail::RankTotals& totals) {
        return totals.change * damping <= options.tolerance * (1 - damping);
      })
      .supersteps(1 + std::min(options.most_steps, static_cast<std::size_t>(enough)))
      .name("pagerank")(graph, ranks, damping, 1 / static_cast<double>(std::max<std::size_t>(graph.vertices(), 1)));
  return ranks;
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
