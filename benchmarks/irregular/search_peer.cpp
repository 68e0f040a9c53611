// Breadth-first search with OpenMP that changes direction, after Beamer, Asanovic and Patterson (2012): a small
// frontier visits its neighbours, and with a large one each vertex that is left looks for a neighbour in it.
#include "irregular.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace benchmark {
namespace {

using std::size_t;

std::span<const int> neighbours(const Csr& edges, size_t vertex) {
  return {edges.columns.data() + edges.offsets[vertex], edges.columns.data() + edges.offsets[vertex + 1]};
}

class Search {
public:
  Search(const Csr& out_edges, const Csr& in_edges)
      : out_(&out_edges), in_(&in_edges), levels_(static_cast<size_t>(out_edges.size)), queue_(levels_.size()),
        frontier_(levels_.size() / 64 + 1), next_(frontier_.size()) {}

  void run() {
#pragma omp parallel for
    for (int& level : levels_) level = -1;
    levels_[0] = level_ = queue_[0] = 0;
    count_ = 1;
    // The paper's thresholds.
    for (size_t edges = neighbours(*out_, 0).size(), unexplored = out_->columns.size(); count_ > 0;) {
      if (edges > unexplored / 14) {
        mark_frontier();
        for (size_t before = 0; count_ > before || count_ > levels_.size() / 24;) {
          before = count_;
          look_from_the_rest();
        }
        list_frontier();
      }
      unexplored -= std::min(edges, unexplored);
      edges = visit_neighbours();
    }
  }

  [[nodiscard]] const std::vector<int>& levels() const { return levels_; }

private:
  void enqueue(const std::vector<int>& found) {
    std::ranges::copy(found, queue_.data() + std::atomic_ref(count_).fetch_add(found.size()));
  }

  // Gives the edges that leave the new frontier.
  size_t visit_neighbours() {
    const size_t count = std::exchange(count_, 0);
    const int level = ++level_;
    size_t edges = 0;
#pragma omp parallel reduction(+ : edges)
    {
      std::vector<int> found;
#pragma omp for schedule(dynamic, 64)
      for (size_t at = 0; at < count; ++at) {
        for (const int target : neighbours(*out_, static_cast<size_t>(queue_[at]))) {
          const std::atomic_ref own(levels_[static_cast<size_t>(target)]);
          if (own.load(std::memory_order_relaxed) >= 0 || own.exchange(level) >= 0) continue;
          found.push_back(target);
          edges += neighbours(*out_, static_cast<size_t>(target)).size();
        }
      }
      enqueue(found);
    }
    return edges;
  }

  // Sets the bit of each vertex for which the test holds, and counts them.
  size_t mark(std::vector<std::uint64_t>& words, const auto& holds) const {
    size_t count = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : count)
    for (size_t word = 0; word < words.size(); ++word) {
      std::uint64_t bits = 0;
      for (size_t vertex = 64 * word; vertex < std::min(64 * word + 64, levels_.size()); ++vertex)
        bits |= std::uint64_t{holds(vertex)} << vertex % 64;
      words[word] = bits;
      count += static_cast<size_t>(std::popcount(bits));
    }
    return count;
  }

  void mark_frontier() {
    mark(frontier_, [&](size_t vertex) { return levels_[vertex] == level_; });
  }

  void look_from_the_rest() {
    const int level = ++level_;
    const auto is_in_frontier = [&](int id) { return (frontier_[static_cast<size_t>(id) / 64] >> id % 64 & 1) != 0; };
    count_ = mark(next_, [&](size_t vertex) {
      if (levels_[vertex] >= 0 || std::ranges::none_of(neighbours(*in_, vertex), is_in_frontier)) return false;
      levels_[vertex] = level;
      return true;
    });
    frontier_.swap(next_);
  }

  void list_frontier() {
    count_ = 0;
#pragma omp parallel
    {
      std::vector<int> found;
#pragma omp for nowait
      for (size_t word = 0; word < frontier_.size(); ++word)
        for (std::uint64_t bits = frontier_[word]; bits != 0; bits &= bits - 1)
          found.push_back(static_cast<int>(64 * word) + std::countr_zero(bits));
      enqueue(found);
    }
  }

  const Csr *out_, *in_;
  std::vector<int> levels_, queue_;
  std::vector<std::uint64_t> frontier_, next_;
  size_t count_ = 0; // in the frontier
  int level_ = 0;
};

} // namespace

Contender openmp_bfs(const Csr& out_edges, const Csr& in_edges) {
  const auto search = std::make_shared<Search>(out_edges, in_edges);
  return fetching("OpenMP", [=] { search->run(); }, [] {}, [=] { return search->levels(); });
}

} // namespace benchmark
