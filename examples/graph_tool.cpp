// Levels, distances, components and ranks of a graph.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <charconv>
#include <iostream>

namespace ast = asterism;

ASTERISM_FUNCTION(bool, is_reached, (int level), { return level >= 0; });
ASTERISM_FUNCTION(size_t, is_own_label, (uint32_t label, size_t id), { return label == id ? 1 : 0; });
ASTERISM_FUNCTION(double, if_finite, (double distance), { return isfinite(distance) ? distance : 0; });

namespace {

ast::Graph ring(int vertices) {
  ast::Vector<int> sources(static_cast<std::size_t>(vertices));
  ast::iota(sources);
  ast::Vector<int> targets(sources.size());
  ast::iota(ast::slice(targets, 0, targets.size() - 1), 1);
  return {sources.size(), sources, targets};
}

ast::Graph read_graph(const std::filesystem::path& path) {
  const bool is_matrix = path.extension() == ".mtx" || path.extension() == ".MTX";
  return is_matrix ? ast::Graph(ast::read_matrix_market<double>(path)) : ast::read_edge_list(path);
}

std::size_t vertex_number(std::string_view word) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end()) throw std::runtime_error("the source must be a vertex's number");
  return number;
}

} // namespace

const char* const example::usage =
    "[GRAPH] [SOURCE]\nDescribes a Matrix Market file (.mtx), a SNAP edge list, or a ring of its own. The source is 0.";

void example::run(const Arguments& arguments) {
  const std::size_t source = arguments.size() > 1 ? vertex_number(arguments[1]) : 0;
  const ast::Graph graph = arguments.empty() ? ring(100) : read_graph(arguments[0]);
  const auto sum = ast::Reduce(std::plus<>{}).start(std::int64_t{0});
  std::cout << graph.vertices() << " vertices, " << graph.edges() << " edges\n";

  const ast::Vector<int> levels = ast::copy_if(ast::bfs(graph, source), is_reached);
  std::cout << "from " << source << ": " << levels.size() << " reached, the levels sum to " << sum(levels) << '\n';
  const ast::Vector<std::uint32_t> labels = ast::connected_components(graph);
  std::cout << "components: " << ast::MapReduce(is_own_label, std::plus<>{})(labels, ast::indices(labels.size()))
            << '\n';
  const auto top = ast::max_element(ast::pagerank(graph));
  std::cout.precision(8);
  std::cout << "top rank: " << top.value << " at vertex " << top.index << '\n';
  // Negative weights are common in matrices, and most of those have no shortest paths.
  if (ast::Reduce(ast::minimum).start(0.0)(graph.out_edges()) >= 0)
    std::cout << "longest shortest path: "
              << ast::MapReduce(if_finite, ast::maximum)(ast::shortest_paths(graph, source)) << '\n';
  if (arguments.empty()) check("the sum of the levels", static_cast<double>(sum(levels)), 4950, 0);
}
