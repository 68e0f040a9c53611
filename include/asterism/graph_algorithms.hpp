// Graph algorithms.
#pragma once

#include <asterism/detail/breadth_first.hpp>
#include <asterism/detail/components.hpp>
#include <asterism/pregel.hpp>

namespace asterism {
namespace detail {

// On a graph of long diameter, a distance that is passed on early is mostly bettered later. So after the first
// supersteps, a vertex waits until a front that moves by `pace` in each has reached it. One that is far ahead does not,
// or a single heavy edge would cost a superstep for each pace of its weight.
ASTERISM_FUNCTION(bool, waits_for_the_front, (double distance, size_t superstep, double pace), {
  const double lead = distance - pace * (double)superstep;
  return superstep > 32 && lead > 0 && lead < 256 * pace;
});

ASTERISM_FUNCTION(void, path_vertex, (Vertex * vertex, double* distance, double* message, double pace), {
  const size_t now = vertex->superstep;
  const bool is_nearer = now == 0 || (vertex->has_message && *message < *distance);
  if (is_nearer) *distance = now == 0 ? 0 : *message;
  if (waits_for_the_front(*distance, now, pace)) return;
  vote_to_halt(vertex);
  *message = *distance;
  if (is_nearer || (now > 0 && waits_for_the_front(*distance, now - 1, pace))) send(vertex);
});

// A vertex whose edges weigh nothing together is a sink.
ASTERISM_FUNCTION(double, rank_for_a_weight, (double rank, double strength),
                  { return strength > 0 ? rank / strength : 0; });

ASTERISM_FUNCTION(double, rank_of_a_sink, (double rank, double strength), { return strength > 0 ? 0 : rank; });

ASTERISM_FUNCTION(double, next_rank, (double received, double of_sinks, double damping, double even),
                  { return (1 - damping) * even + damping * (received + even * of_sinks); });

ASTERISM_FUNCTION(double, distance_between, (double a, double b), { return abs(a - b); });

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

inline namespace ASTERISM_COMPILER_NAMESPACE {

// They are made where the edges are.
template <class T, class Compiler>
Later<Vector<T>, Compiler> new_states(const char* name, const Graph& graph, T value = 0) {
  const Steps steps = Steps::near(name, {}, graph.in_edges().columns());
  return steps.made<T>(graph.vertices(), Identity{}, value);
}

// For path_vertex. It is infinite if a weight is negative, or if every superstep would be a call of its own.
template <class Weights>
double pace_of_paths(const char* name, const Weights& weights) {
  constexpr double none = std::numeric_limits<double>::infinity();
  if (weights.empty() || !cpu_team_for({})) return none;
  const double least = Reduce(minimum).name(name)(weights);
  const double mean = Reduce(std::plus<>{}).name(name)(weights) / static_cast<double>(weights.size());
  // Shortest paths keep to light edges, and must not fall behind the front.
  const double pace = least + (mean - least) / 4;
  return least >= 0 && pace >= std::numeric_limits<double>::min() ? pace : none;
}

template <class Ranks, class IsEnough>
void rank_by_weights(const Graph& graph, Ranks& ranks, double damping, std::size_t most_steps,
                     const IsEnough& is_enough) {
  constexpr const char* name = "pagerank";
  using Edges = Later<SparseMatrix<double>, Ranks>;
  const Edges& leaving = graph.out_edges();
  const Edges& arriving = graph.in_edges();
  const auto sum = [&](const auto& function) { return MapReduce(function, std::plus<>{}).name(name); };
  if (!(Reduce(minimum).start(0.0).name(name)(leaving) >= 0 && std::isfinite(sum(Identity{})(leaving))))
    refuse(name, {}, "a weight is negative or not finite");
  const double even = 1 / static_cast<double>(std::max<std::size_t>(ranks.size(), 1));
  Ranks strengths(ranks.size());
  Ranks shares(ranks.size());
  Ranks next(ranks.size());
  Scalar<double> of_sinks;
  sum(Identity{}).rows(strengths, leaving);
  fill(ranks, even);
  for (std::size_t step = 0; step < most_steps; ++step) {
    Map(rank_for_a_weight).name(name)(shares, ranks, strengths);
    sum(rank_of_a_sink).into(of_sinks, ranks, strengths);
    spmv(next, arriving, shares);
    Map(next_rank).name(name)(next, next, of_sinks, damping, even);
    ranks.swap(next);
    if (is_enough(sum(distance_between)(ranks, next))) break;
  }
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// These return Vectors. That is left to be deduced, since GCC 13 cannot mangle nvcc's spelling of a Vector that an
// earlier line of the program got from a deduction guide.

// The fewest edges from the source to each vertex, or -1 if there is no path.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto bfs(const Graph& graph, std::size_t source) {
  detail::check_source("bfs", {}, graph, source);
  return detail::BreadthFirstSearch<Compiler>(graph, source).run();
}

// The least sum of weights from the source to each vertex, or infinity. It throws if a cycle on the way is negative.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto shortest_paths(const Graph& graph, std::size_t source) {
  constexpr const char* name = "shortest_paths";
  detail::check_source(name, {}, graph, source);
  auto distances = detail::new_states<double, Compiler>(name, graph, std::numeric_limits<double>::infinity());
  const double pace = detail::pace_of_paths(
      name, static_cast<const detail::Later<Vector<double>, Compiler>&>(graph.out_edges().values()));
  // A path has fewer edges than there are vertices, and one more superstep finds nothing new.
  const std::size_t too_many = std::isinf(pace) ? graph.vertices() + 2 : SIZE_MAX;
  const auto relax =
      Pregel(detail::path_vertex, minimum).along_edges(std::plus<>{}).from(source).name(name).supersteps(too_many);
  if (relax(graph, distances, pace) == too_many)
    detail::refuse(name, {}, "the source reaches a cycle whose weights sum to less than 0");
  return distances;
}

// For each vertex, the least vertex that it is joined to by edges in either direction.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto connected_components(const Graph& graph) {
  const SparseMatrix<double>& edges = graph.out_edges();
  const auto steps = detail::Later<detail::Steps, Compiler>::near("connected_components", {}, edges.columns());
  const std::size_t chunk = steps.on_cpu() ? 1024 : 16;
  auto parents = steps.template made<std::uint32_t>(graph.vertices(), detail::Identity{}, indices(graph.vertices()));
  steps.for_each(detail::unite_ends, indices(detail::divide_up(edges.nnz(), chunk)), chunk, whole(edges.offsets()),
                 whole(edges.columns()), detail::shared(parents));
  auto labels = steps.template zeros<std::uint32_t>(graph.vertices());
  steps.for_each(detail::label_by_root, indices(graph.vertices()), detail::shared(parents), detail::shared(labels));
  return labels;
}

struct PageRankOptions {
  double damping = 0.85;
  double tolerance = 1e-10; // for the sum of the errors
  std::size_t most_steps = std::numeric_limits<std::size_t>::max();
  bool weighted = false; // a vertex then shares its rank out in proportion to its edges' weights
};

// It spreads a sink's rank evenly. The ranks sum to 1.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] auto pagerank(const Graph& graph, const PageRankOptions& options = {}) {
  const double damping = options.damping;
  if (!(damping >= 0 && damping < 1 && options.tolerance > 0))
    detail::refuse("pagerank", {}, "the damping must be at least 0 and below 1, and the tolerance above 0");
  // Each step shrinks the error by the damping, which bounds it where rounding keeps the change from vanishing.
  const double enough = std::clamp(std::ceil(std::log(options.tolerance / 2) / std::log(damping)), 1.0, 1e18);
  auto ranks = detail::new_states<double, Compiler>("pagerank", graph);
  const std::size_t most_steps = std::min(options.most_steps, static_cast<std::size_t>(enough));
  const auto is_enough = [&](double change) { return change * damping <= options.tolerance * (1 - damping); };
  if (options.weighted) {
    detail::rank_by_weights(graph, ranks, damping, most_steps, is_enough);
    return ranks;
  }
  Pregel(detail::rank_vertex, std::plus<>{})
      .aggregate(detail::joined_rank_totals, detail::RankTotals{})
      .until([&](const detail::RankTotals& totals) { return is_enough(totals.change); })
      .supersteps(1 + most_steps)
      .name("pagerank")(graph, ranks, damping, 1 / static_cast<double>(std::max<std::size_t>(graph.vertices(), 1)));
  return ranks;
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
