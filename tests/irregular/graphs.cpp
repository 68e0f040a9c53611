#include "support/sparse.hpp"

#include <asterism/graph.hpp>
#include <asterism/graph_algorithms.hpp>
#include <asterism/pregel.hpp>
#include <asterism/sparse_matrix.hpp>

using std::size_t;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

ast::Graph graph_of(const Triplets& edges) { return ast::Graph(edges.matrix<double>()); }

ASTERISM_FUNCTION(void, note_superstep, (ast::Vertex * vertex, int* level, uint8_t* message), {
  *level = (int)vertex->superstep;
  *message = 1;
  ast::send(vertex);
  ast::retire(vertex);
});

ast::Vector<int> levels_by_pregel(const ast::Graph& graph, size_t source) {
  ast::Vector<int> levels(graph.vertices(), -1);
  ast::Pregel(note_superstep, ast::keep_first).from(source)(graph, levels);
  return levels;
}

// A skewed part, a long path that leaves it, and vertices that nothing reaches.
Triplets sample_edges() {
  Triplets edges = skewed_triplets(900, 900, 6000, 1);
  edges.rows = edges.cols = 1000;
  for (int vertex = 899; vertex < 915; ++vertex) {
    edges.row_indices.push_back(vertex);
    edges.col_indices.push_back(vertex + 1);
    edges.values.push_back(2);
  }
  return edges;
}

// Lowers each target to next(source, weight) until nothing changes.
template <class T, class Next>
std::vector<T> relaxed(std::vector<T> values, const Entries& edges, const Next& next) {
  for (std::vector<T> before; before != values;) {
    before = values;
    for (const auto& [ends, weight] : edges)
      values[ends.second] = std::min<T>(values[ends.second], next(values[ends.first], weight));
  }
  return values;
}

std::vector<double> distances_from(size_t source, const Triplets& edges, bool is_weighted) {
  return relaxed(tabulate(edges.rows, [&](size_t id) { return id == source ? 0 : infinity; }), edges.summed(),
                 [&](double distance, int weight) { return distance + (is_weighted ? weight : 1); });
}

size_t calls_so_far() {
  size_t all = 0;
  const ast::Report report = ast::report();
  for (const ast::SkeletonReport& skeleton : report.skeletons) all += skeleton.calls;
  return all;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(graphs, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(levels_distances_and_components) {
  const Triplets edges = sample_edges();
  const ast::Graph graph = graph_of(edges);
  const auto hops = distances_from(301, edges, false);
  Entries both_ways = edges.summed();
  for (const auto& [ends, weight] : edges.summed()) both_ways[{ends.second, ends.first}] = weight;
  const auto labels = relaxed(tabulate(1000, [](size_t id) { return static_cast<std::uint32_t>(id); }), both_ways,
                              [](std::uint32_t label, int /*weight*/) { return label; });
  const auto levels = tabulate(1000, [&](size_t id) { return hops[id] == infinity ? -1 : static_cast<int>(hops[id]); });
  for_each_cut(7000, [&] {
    check_elements(ast::bfs(graph, 301), levels);
    check_elements(levels_by_pregel(graph, 301), levels);
    check_elements(ast::shortest_paths(graph, 301), distances_from(301, edges, true));
    check_elements(ast::connected_components(graph), labels);
  });
}

BOOST_AUTO_TEST_CASE(ranks_with_sinks_loops_and_repeated_edges) {
  const ast::Graph graph(4, ast::Vector{0, 0, 0, 2}, ast::Vector{1, 1, 2, 2});
  // Vertices 0 and 3 have only what every vertex gets.
  const double base = 0.15 / (4 - 0.85 * 2.425);
  const std::vector expected{base, 1.425 * base, 1.425 * base / 0.15, base};
  for_each_cut(7, [&] {
    const std::vector<double> ranks = ast::pagerank(graph).to_vector();
    for (size_t id = 0; id < 4; ++id) BOOST_TEST(std::abs(ranks[id] - expected[id]) < 1e-9);
    BOOST_TEST(std::abs(std::accumulate(ranks.begin(), ranks.end(), 0.0) - 1) < 1e-12);
  });
}

// Tokens spread from the seeds. A vertex stays awake for as many supersteps as its id's last two bits say.
ASTERISM_FUNCTION(void, spread,
                  (ast::Vertex * vertex, int64_t* tokens, int64_t* message, int* share, int ran, ast::Vec<int> seeds), {
                    const int64_t received = vertex->has_message      ? *message
                                             : vertex->superstep == 0 ? seeds(vertex->id)
                                                                      : 0;
                    *tokens += received + ran;
                    *share = 1;
                    *message = received % 1000;
                    if (received != 0) ast::send(vertex);
                    if (vertex->superstep >= vertex->id % 4) ast::vote_to_halt(vertex);
                  });

BOOST_AUTO_TEST_CASE(both_frontiers_give_what_a_plain_loop_gives) {
  const Triplets edges = sample_edges();
  const ast::Graph graph = graph_of(edges);
  const auto seeds = tabulate(1000, [](size_t id) { return id == 305 || id == 900 ? 3 : 0; });
  std::vector<std::int64_t> expected(1000);
  std::map<size_t, std::int64_t> inbox;
  int ran = 0;
  for (size_t superstep = 0; superstep < 6; ++superstep) {
    const int before = std::exchange(ran, 0);
    std::map<size_t, std::int64_t> sent;
    for (size_t id = 0; id < 1000; ++id) {
      if (!inbox.contains(id) && superstep > id % 4) continue;
      const std::int64_t received = superstep == 0 ? seeds[id] : inbox[id];
      expected[id] += received + before;
      ++ran;
      if (received != 0) sent[id] = received % 1000;
    }
    inbox.clear();
    for (const auto& [ends, weight] : edges.summed())
      if (sent.contains(ends.first)) inbox[ends.second] += sent[ends.first] * weight;
  }
  const auto skeleton =
      ast::Pregel(spread, std::plus<>{}).along_edges(std::multiplies<std::int64_t>{}).aggregate(std::plus<>{}, 0);
  const ast::Vector<int> all_seeds(seeds);
  for (const auto frontier : {ast::Frontier::Automatic, ast::Frontier::Sparse, ast::Frontier::Dense})
    for_each_cut(7000, [&] {
      ast::Vector<std::int64_t> tokens(1000);
      BOOST_TEST(skeleton.frontier(frontier).supersteps(6)(graph, tokens, ast::whole(all_seeds)) == 6);
      check_elements(tokens, expected);
    });
  ast::Vector<std::int64_t> tokens(1000);
  int last = 0;
  const auto note = [&](int running) { return (last = running) < 0; };
  skeleton.reproducible().until(note).supersteps(6)(graph, tokens, ast::whole(all_seeds));
  check_elements(tokens, expected);
  BOOST_TEST(last == ran);
  BOOST_TEST(skeleton.until([](int running) { return running < 1000; })(graph, tokens, ast::whole(all_seeds)) == 2);
}

// Its supersteps are many and small, apart from those at a hub on the way.
BOOST_AUTO_TEST_CASE(a_graph_of_long_diameter) {
  constexpr int length = 150;
  constexpr int leaves = 1500;
  Triplets edges;
  edges.rows = edges.cols = 3 * length + leaves + 2;
  const auto weights = random_ints(2 * edges.rows, 5, 40);
  const auto link = [&](int from, int to) {
    edges.values.push_back(std::abs(weights[edges.row_indices.size() % weights.size()]));
    edges.row_indices.push_back(from);
    edges.col_indices.push_back(to);
  };
  for (int id = 0; id < 3 * length; ++id)
    for (const int next : {id - 3, id % 3 == 2 ? id - 2 : id + 1, id + 3})
      if (next >= 0 && next < 3 * length) link(id, next);
  for (int leaf = 0; leaf < leaves; ++leaf) link(200, 3 * length + leaf);
  const ast::Graph graph = graph_of(edges);
  const auto hops = distances_from(0, edges, false);
  const auto distances = distances_from(0, edges, true);
  const auto levels =
      tabulate(edges.rows, [&](size_t id) { return std::isinf(hops[id]) ? -1 : static_cast<int>(hops[id]); });
  const auto check = [&] {
    check_elements(ast::bfs(graph, 0), levels);
    check_elements(levels_by_pregel(graph, 0), levels);
    check_elements(ast::shortest_paths(graph, 0), distances);
    check_elements(ast::connected_components(graph), tabulate(edges.rows, [&](size_t id) {
                     return static_cast<std::uint32_t>(std::isinf(hops[id]) ? id : 0);
                   }));
  };
  check();
  with_cut(1000, check);
}

BOOST_AUTO_TEST_CASE(one_heavy_edge_does_not_hold_up_the_paths) {
  // A path of 40 edges, whose last is heavy, and many light edges that keep the mean weight low.
  constexpr size_t leaves = 20000;
  const auto from = tabulate(40 + leaves, [](size_t at) { return at < 40 ? at : 0; });
  const auto to = tabulate(40 + leaves, [](size_t at) { return at + 1; });
  const ast::Graph graph(41 + leaves, ast::Vector(from), ast::Vector(to),
                         ast::Vector(tabulate(40 + leaves, [](size_t at) { return at == 39 ? 1e9 : 1.0; })));
  const size_t before = calls_so_far();
  with_cut(10000, [&] { BOOST_TEST(ast::shortest_paths(graph, 0).read()[40] == 1e9 + 39); });
  BOOST_TEST(calls_so_far() - before < 10000U);
}

BOOST_AUTO_TEST_CASE(a_run_starts_from_one_vertex) {
  const ast::Graph path(4, ast::Vector{0, 1, 2}, ast::Vector{1, 2, 3});
  const auto search = ast::Pregel(note_superstep, ast::keep_first);
  for (const ast::Frontier frontier : {ast::Frontier::Sparse, ast::Frontier::Dense}) {
    for_each_cut(4, [&] {
      ast::Vector<int> levels(4, -1);
      search.from(1).frontier(frontier)(path, levels);
      check_elements(levels, {-1, 0, 1, 2});
      check_refused([&] { search.from(4)(path, levels); }, {"Pregel", "4 vertices"});
    });
  }
}

BOOST_AUTO_TEST_CASE(weighted_ranks) {
  // Vertex 2 is a sink, since its one edge weighs nothing.
  const ast::Graph graph(3, ast::Vector{0, 0, 1, 2}, ast::Vector{1, 2, 0, 0}, {3, 1, 7, 0});
  std::array<double, 3> expected{};
  for (int step = 0; step < 300; ++step) {
    const double all = 0.05 + 0.85 * expected[2] / 3;
    expected = {all + 0.85 * expected[1], all + 0.85 * 0.75 * expected[0], all + 0.85 * 0.25 * expected[0]};
  }
  with_cut(2, [&] {
    const auto ranks = ast::pagerank(graph, {.weighted = true}).to_vector();
    for (size_t id = 0; id < 3; ++id) BOOST_TEST(std::abs(ranks[id] - expected.at(id)) < 1e-9);
  });
  check_refused(
      [] {
        static_cast<void>(ast::pagerank(ast::Graph(2, ast::Vector{0}, ast::Vector{1}, {-1.0}), {.weighted = true}));
      },
      {"pagerank", "negative"});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(graph_limits)

BOOST_AUTO_TEST_CASE(a_long_path_takes_few_calls,
                     *on_one_rank* boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  constexpr size_t length = 40000;
  const ast::Graph path(length, ast::Vector(tabulate(length - 1, [](size_t id) { return id + 1; })),
                        ast::Vector(tabulate(length - 1, std::identity{})));
  const size_t before = calls_so_far();
  for_each_cut(length, [&] { check_elements(ast::connected_components(path), std::vector<std::uint32_t>(length)); });
  BOOST_TEST(ast::bfs(path, length - 1).read()[0] == static_cast<int>(length - 1));
  BOOST_TEST(levels_by_pregel(path, length - 1).read()[0] == static_cast<int>(length - 1));
  BOOST_TEST(calls_so_far() - before < 1000U);
}

// Each vertex has an edge from a random one of the level before, and others that lead nowhere new. The widths make
// the search push, pull, list the frontier again and go on with one core, twice over.
BOOST_AUTO_TEST_CASE(a_search_changes_direction, *on_one_rank) {
  constexpr size_t vertices = 600'001;
  std::vector<size_t> widths{1, 7, 35'000, 30'000, 90'000, 20'000};
  widths.insert(widths.end(), 70, 3);
  widths.insert(widths.end(), {35'000, 60'000, 5, 1});
  const auto id_of = [](size_t place) { return place * 7919 % vertices; };
  std::vector<int> expected(vertices, -1);
  expected[0] = 0;
  std::vector<size_t> sources;
  std::vector<size_t> targets;
  const auto draws = random_ints(vertices, 3, 1 << 30);
  for (size_t level = 1, first = 1; level < widths.size(); first += widths[level++]) {
    for (size_t place = first; place < first + widths[level]; ++place) {
      const auto draw = static_cast<size_t>(std::abs(draws[place]));
      expected[id_of(place)] = static_cast<int>(level);
      sources.insert(sources.end(), {id_of(first - 1 - draw % widths[level - 1]), id_of(vertices - 1)});
      targets.insert(targets.end(), 2, id_of(place));
      if (place % 8 != 0) continue;
      sources.push_back(id_of(place));
      targets.push_back(id_of(draw % (first + widths[level])));
    }
  }
  const ast::Graph graph(vertices, ast::Vector(sources), ast::Vector(targets));
  check_elements(ast::bfs(graph, 0), expected);
  with_cut(vertices / 5, [&] { check_elements(ast::bfs(graph, 0), expected); });
}

BOOST_AUTO_TEST_CASE(empty_graphs_negative_weights_and_misuse) {
  BOOST_TEST(ast::pagerank(ast::Graph()).empty());
  const ast::Graph lonely(ast::SparseMatrix<double>(2, 2));
  check_elements(ast::pagerank(lonely), {0.5, 0.5});
  check_elements(ast::bfs(lonely, 1), {-1, 0});
  check_elements(ast::connected_components(lonely), {0, 1});
  check_elements(ast::shortest_paths(graph_of({3, 3, {0, 1, 2}, {1, 2, 0}, {-1, -1, 2}}), 0), {0, -1, -2});
  check_refused([] { (void)ast::shortest_paths(graph_of({3, 3, {0, 1, 2}, {1, 2, 0}, {-1, -1, 1}}), 0); }, {"cycle"});
  check_refused([&] { (void)ast::bfs(lonely, 2); }, {"bfs", "source is 2", "2 vertices"});
  check_refused([&] { (void)ast::pagerank(lonely, {.damping = 1}); }, {"damping"});
  check_refused([] { ast::Graph(2, ast::Vector{0, 1}, ast::Vector{1, 2}); }, {"Graph", "entry 1"});
  check_refused([] { ast::Graph(ast::SparseMatrix<double>(2, 3)); }, {"2 x 3", "square"});
}

BOOST_AUTO_TEST_SUITE_END()
