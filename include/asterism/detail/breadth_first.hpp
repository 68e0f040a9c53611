// Breadth-first search that changes direction, after Beamer, Asanovic and Patterson (2012). The frontier is the
// vertices of the latest level. A small one pushes along its edges, on one team, and a very small one on one core. With
// a large one, each vertex that is left pulls: it looks for an edge from the frontier, in calls that all devices share.
#pragma once

#include <asterism/detail/serial_supersteps.hpp>
#include <asterism/graph.hpp>

namespace asterism::detail {

ASTERISM_FUNCTION(int, first_level, (size_t id, size_t source), { return id == source ? 0 : -1; });
ASTERISM_FUNCTION(bool, is_unreached, (int level), { return level < 0; });
ASTERISM_FUNCTION(uint8_t, is_at_level, (int own, int level), { return own == level ? 1 : 0; });
ASTERISM_FUNCTION(bool, is_marked, (size_t id, Vec<uint8_t> marks), { return marks(id) != 0; });
ASTERISM_FUNCTION(int, level_if_marked, (int own, uint8_t mark, int level), { return mark != 0 ? level : own; });

// The place past the list's end has no edges.
ASTERISM_FUNCTION(size_t, degree_in_list, (size_t place, size_t count, Vec<size_t> list, Vec<size_t> offsets),
                  { return place < count ? offsets(list(place) + 1) - offsets(list(place)) : 0; });

// A macro, since OpenCL takes no constant for the size of an array.
#define ASTERISM_DETAIL_LARGEST_EDGE_CHUNK 64

// A thread takes a chunk of the frontier's edges, whatever vertices they leave. It gives the vertices that it has
// added.
ASTERISM_FUNCTION(size_t, reach_targets,
                  (size_t own, size_t chunk, int level, Vec<size_t> list, Vec<size_t> starts, Vec<size_t> offsets,
                   Vec<uint32_t> targets, Shared<int> levels, Shared<size_t> next, Shared<uint32_t> next_count),
                  {
                    uint32_t found[ASTERISM_DETAIL_LARGEST_EDGE_CHUNK];
                    uint32_t count = 0;
                    const size_t end = min((own + 1) * chunk, starts(starts.size - 1));
                    size_t place = rank_among(own * chunk + 1, starts) - 1;
                    for (size_t item = own * chunk; item < end; ++place) {
                      if (starts(place + 1) <= item) place = rank_among(item + 1, starts) - 1;
                      const size_t shift = offsets(list(place)) - starts(place);
                      for (const size_t last = min(starts(place + 1), end); item < last; ++item) {
                        const uint32_t target = targets(item + shift);
                        int unreached = -1;
                        if (peek(levels.data + target) < 0 && swap_if_same(levels.data + target, &unreached, &level))
                          found[count++] = target;
                      }
                    }
                    if (count == 0) return 0;
                    const size_t first = fetch_add(next_count.data, count);
                    for (uint32_t at = 0; at < count; ++at) next.data[first + at] = found[at];
                    return count;
                  });

// The frontier is `count` entries of the lists, from `first` on. `edges` are those that have been followed.
ASTERISM_STRUCT(SerialSearch, { size_t level, first, count, edges; });

// It goes on until the frontier is empty or too large. The two halves of `lists` take turns to hold it.
ASTERISM_FUNCTION(SerialSearch, search_serially,
                  (size_t only, size_t level, size_t count, Vec<size_t> list, Vec<size_t> offsets,
                   Vec<uint32_t> targets, Shared<int> levels, Shared<size_t> lists),
                  {
                    SerialSearch search = {level, only, count, 0};
                    for (size_t at = 0; at < count; ++at) lists.data[at] = list(at);
                    while (search.count > 0) {
                      const size_t last = search.first + search.count;
                      size_t edges = 0;
                      for (size_t at = search.first; at < last; ++at)
                        edges += offsets(lists.data[at] + 1) - offsets(lists.data[at]);
                      if (edges > largest_serial_frontier) break;
                      const int next_level = (int)++search.level;
                      const size_t first = largest_serial_frontier - search.first;
                      size_t end = first;
                      for (size_t at = search.first; at < last; ++at) {
                        const size_t last_edge = offsets(lists.data[at] + 1);
                        for (size_t edge = offsets(lists.data[at]); edge < last_edge; ++edge) {
                          const uint32_t target = targets(edge);
                          if (levels.data[target] >= 0) continue;
                          levels.data[target] = next_level;
                          lists.data[end++] = target;
                        }
                      }
                      search.first = first;
                      search.count = end - first;
                      search.edges += edges;
                    }
                    return search;
                  });

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Compiler>
class BreadthFirstSearch {
  template <class T>
  using Array = Later<Vector<T>, Compiler>;

public:
  BreadthFirstSearch(const Graph& graph, std::size_t source)
      : graph_(&graph), team_(Steps::near(skeleton, {}, graph.in_edges().columns())),
        levels_(team_.template made<int>(graph.vertices(), first_level, indices(graph.vertices()), source)),
        list_(team_.template made<std::size_t>(1, Identity{}, source)), edges_left_(graph.edges()) {}

  Array<int> run() && {
    // One rank would have to do all the pushing.
    if (is_collective()) pull();
    while (count_ > 0) advance();
    return std::move(levels_);
  }

private:
  static constexpr const char* skeleton = "bfs";
  // The paper's thresholds: a frontier's share of the edges that are left, and of all vertices.
  static constexpr std::size_t edges_left_for_a_pull = 14;
  static constexpr std::size_t vertices_for_a_push = 24;

  [[nodiscard]] auto offsets() const { return whole(graph_->out_edges().offsets()); }
  [[nodiscard]] auto targets() const { return whole(graph_->out_edges().columns()); }

  void advance() {
    auto starts = team_.template made<std::size_t>(count_ + 1, degree_in_list, indices(count_ + 1), count_,
                                                   whole(list_), offsets());
    team_.accumulate(starts);
    const std::size_t edges = team_.last_of(starts);
    if (edges == 0) count_ = 0;
    else if (turn_to_one_core(edges)) push_serially();
    // A pull costs at least a pass over the vertices.
    else if (edges > (edges_left_ + graph_->vertices()) / edges_left_for_a_pull) pull_and_list(edges);
    else push(starts, edges);
  }

  bool turn_to_one_core(std::size_t edges) {
    small_levels_ = std::max(count_, edges) <= largest_serial_frontier ? small_levels_ + 1 : 0;
    if (!team_.on_cpu() && small_levels_ > small_frontiers_worth_a_move)
      if (const std::optional<Share> cpus = cpu_team_for({})) team_ = {skeleton, {}, *cpus};
    return small_levels_ > 0 && team_.on_cpu();
  }

  void push_serially() {
    auto lists = team_.template buffer<std::size_t>(2 * largest_serial_frontier);
    const SerialSearch search = team_.fold(search_serially, keep_first, indices(1), static_cast<std::size_t>(level_),
                                           count_, whole(list_), offsets(), targets(), shared(levels_), shared(lists));
    level_ = static_cast<int>(search.level);
    count_ = search.count;
    edges_left_ -= search.edges;
    list_ = team_.copy_of(slice(lists, search.first, search.count));
  }

  void push(const Array<std::size_t>& starts, std::size_t edges) {
    const std::size_t chunk = team_.on_cpu() ? ASTERISM_DETAIL_LARGEST_EDGE_CHUNK : 2;
    auto next = team_.template buffer<std::size_t>(std::min(edges, graph_->vertices()));
    auto next_count = team_.template zeros<std::uint32_t>(1);
    count_ = team_.fold(reach_targets, std::plus<>{}, indices(divide_up(edges, chunk)), chunk, ++level_, whole(list_),
                        whole(starts), offsets(), targets(), shared(levels_), shared(next), shared(next_count));
    edges_left_ -= edges;
    list_ = std::move(next);
  }

  void pull_and_list(std::size_t edges) {
    edges_left_ -= edges;
    const Array<std::uint8_t> marks = pull();
    if (count_ == 0) return;
    team_ = Steps::near(skeleton, {}, levels_);
    list_ = places_where(team_, marks.size(), is_marked, whole(marks));
  }

  [[nodiscard]] bool keeps_pulling(std::size_t count_before) const {
    return is_collective() || count_ > count_before || count_ > graph_->vertices() / vertices_for_a_push;
  }

  // Takes one level or more. Gives a mark for each vertex, which is 1 in the last frontier.
  Array<std::uint8_t> pull() {
    const SparseMatrix<double>& edges = graph_->in_edges();
    CallOptions options;
    options.commutative = true;
    CallOptions by_columns = options;
    by_columns.gathers_by_columns = true;
    auto marks = team_.template made<std::uint8_t>(levels_.size(), is_at_level, levels_, level_);
    auto next = team_.template buffer<std::uint8_t>(levels_.size());
    for (bool is_last = false; !is_last;) {
      const RowFilter filter{static_cast<Unset*>(nullptr), lazy(is_unreached, levels_),
                             lazy(is_marked, edges.columns(), whole(marks))};
      fold_sparse_rows<std::uint8_t>(skeleton, by_columns, keep_first, {}, next, pattern_of(edges), filter, Identity{},
                                     std::uint8_t{1});
      marks.swap(next);
      submit_map(skeleton, options, level_if_marked, levels_, levels_, marks, ++level_);
      const std::size_t count_before = std::exchange(
          count_, Folding<std::uint32_t, std::plus<>>(skeleton, options, {}, Unset{}).value(Identity{}, marks));
      is_last = count_ == 0 || !keeps_pulling(count_before);
    }
    return marks;
  }

  const Graph* graph_;
  Later<Steps, Compiler> team_;
  Array<int> levels_;
  Array<std::size_t> list_; // starts with the frontier
  std::size_t count_ = 1;   // of the frontier
  int level_ = 0;
  std::size_t edges_left_;       // to be followed, at most
  std::size_t small_levels_ = 0; // in a row
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
