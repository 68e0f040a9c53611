// A directed graph with a weight on each edge. It never changes, so copies share their edges.
#pragma once

#include <asterism/matrix_market.hpp>

namespace asterism {

class Graph {
public:
  Graph() = default;

  // Entry (i, j) is an edge from i to j, whatever its value.
  template <class T, class = detail::ThisCompiler>
  explicit Graph(const SparseMatrix<T>& matrix) {
    static_assert(std::is_arithmetic_v<T>, "weights are real numbers; with_values() gives a matrix others");
    if (matrix.rows() != matrix.cols())
      detail::refuse(name, {},
                     "the matrix is " + std::to_string(matrix.rows()) + " x " + std::to_string(matrix.cols()) +
                         ", but must be square");
    link(matrix.with_values(
        detail::Steps::near(name, {}, matrix).template made<double>(matrix.nnz(), detail::Identity{}, matrix)));
  }

  // A repeated edge counts once, with its least weight.
  template <std::integral From, std::integral To, class = detail::ThisCompiler>
  Graph(std::size_t vertices, const Vector<From>& sources, const Vector<To>& targets, Vector<double> weights) {
    if (sources.size() != targets.size() || sources.size() != weights.size())
      detail::refuse(name, {}, "each edge needs one source, one target and one weight");
    link(SparseMatrix<double>(detail::from_coordinates(detail::Steps::near(name, {}, sources, targets),
                                                       detail::key_layout(name, vertices, vertices), sources, targets,
                                                       std::move(weights), minimum)));
  }

  // Each weight is 1.
  template <std::integral From, std::integral To, class = detail::ThisCompiler>
  Graph(std::size_t vertices, const Vector<From>& sources, const Vector<To>& targets)
      : Graph(vertices, sources, targets, Vector<double>(sources.size(), 1)) {}

  [[nodiscard]] std::size_t vertices() const { return out_edges().rows(); }
  [[nodiscard]] std::size_t edges() const { return out_edges().nnz(); }
  // Row i has the edges that leave vertex i, or those that reach it.
  [[nodiscard]] const SparseMatrix<double>& out_edges() const { return out_ ? *out_ : no_edges(); }
  [[nodiscard]] const SparseMatrix<double>& in_edges() const { return in_ ? *in_ : no_edges(); }

  // With the reverse of each edge as well.
  template <class Compiler = detail::ThisCompiler>
  [[nodiscard]] Graph undirected() const {

    const auto steps = detail::Later<detail::Steps, Compiler>::near(name, {}, out_edges().columns());
    const auto sources = detail::rows_of_entries(steps, out_edges().offsets(), edges());
    const auto joined = [&]<class T>(const Vector<T>& front, const Vector<T>& back) {
      Vector<T> both = steps.template zeros<T>(2 * edges());
      steps.map(detail::Identity{}, slice(both, 0, edges()), front);
      steps.map(detail::Identity{}, slice(both, edges(), edges()), back);
      return both;
    };
    Graph both_ways;
    both_ways.out_ = both_ways.in_ = std::make_shared<SparseMatrix<double>>(SparseMatrix<double>::from_triplets(
        vertices(), vertices(), joined(sources, out_edges().columns()), joined(out_edges().columns(), sources),
        joined(out_edges().values(), out_edges().values()), minimum));
    return both_ways;
  }

private:
  static constexpr const char* name = "Graph";

  static const SparseMatrix<double>& no_edges() {
    static const SparseMatrix<double> none;
    return none;
  }

  template <class Weight, class = detail::ThisCompiler>
  void link(SparseMatrix<Weight> out_edges) {
    in_ = std::make_shared<SparseMatrix<Weight>>(transpose(out_edges));
    out_ = std::make_shared<SparseMatrix<Weight>>(std::move(out_edges));
  }

  std::shared_ptr<const SparseMatrix<double>> out_, in_;
};

struct NamedGraph {
  Graph graph;
  std::vector<std::string> names; // of each vertex
};

namespace detail {

// Takes out the two vertices of the first edge, which the graph must then skip.
inline void drop_header(FileEntries<double>& edges, std::vector<std::string>& names) {
  names.erase(names.begin(), names.begin() + 2);
  for (std::vector<std::uint32_t>* ends : {&edges.rows, &edges.cols})
    for (std::uint32_t& vertex : *ends) vertex -= 2;
}

template <class Compiler>
Graph graph_of(std::size_t vertices, Later<FileEntries<double>, Compiler> edges, std::size_t skipped = 0) {
  return {vertices, edges.take(edges.rows, skipped), edges.take(edges.cols, skipped),
          edges.template take<double>(edges.values, skipped)};
}

} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// A text file with a source, a target and perhaps a weight on each line. The vertices keep their numbers.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] Graph read_edge_list(const std::filesystem::path& path, const EdgeListOptions& options = {}) {
  detail::FileEntries<double> found;
  const std::size_t vertices = detail::parse_edge_list(path, options, std::ref(found)).rows;
  return detail::graph_of<Compiler>(vertices, std::move(found));
}

// The same with any word or number for a vertex. They are numbered as they first appear.
template <class Compiler = detail::ThisCompiler>
[[nodiscard]] NamedGraph read_named_edge_list(const std::filesystem::path& path, const EdgeListOptions& options = {}) {
  detail::FileEntries<double> found;
  auto [names, took_header_for_edge] = detail::parse_named_edge_list(path, options, std::ref(found));
  if (took_header_for_edge) detail::drop_header(found, names);
  return {detail::graph_of<Compiler>(names.size(), std::move(found), took_header_for_edge ? 1 : 0), std::move(names)};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
