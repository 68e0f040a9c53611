// Decides which of a worker's launches go out one by one, and which are replayed as a graph. It makes no CUDA call.
//
// A list is the launches between two flushes. It *matches* another that has the same kernels and dimensions in the same
// order, and the same parameters in enough of them. A list that keeps recurring gets a graph, which is then updated to
// each list that matches it. So containers that swap get a graph for each way round, and a list whose parameters are
// mostly new each time gets none.
//
// Launches are held back only while the list may still turn out to match a graph.
#pragma once

#include "src/cuda/launch_list.hpp"

#include <cstdint>
#include <memory>

namespace asterism::detail::cuda {

// Even three launches end some 7 microseconds sooner as a graph.
inline constexpr std::size_t least_graph_launches = 2;
// A longer list is cut, which bounds the memory.
inline constexpr std::size_t most_graph_launches = 1024;
// A list's graph is made when it has been issued this often, since making it costs as much as several runs.
inline constexpr std::size_t runs_before_graph = 3;
// With more launches changed than this, updating a graph would cost about as much as launching them all.
inline constexpr std::size_t most_changed_percent = 50;
inline constexpr std::size_t most_graphs = 32;
// Of the lists that have no graph yet.
inline constexpr std::size_t most_remembered_lists = 32;
// A graph gives way only after this many other lists. Otherwise a cycle too long for the cache would keep making them.
inline constexpr std::uint64_t lists_before_eviction = 256;

// A chain of launches.
class Graph {
public:
  virtual ~Graph() = default;

  // For later launches of the graph. False if the driver refuses.
  virtual bool update(LaunchList& list, std::size_t index) = 0;
  virtual void launch() = 0;
};

class Launcher {
public:
  virtual ~Launcher() = default;

  virtual void launch(LaunchList& list, std::size_t index) = 0;
  // Null if the driver refuses.
  virtual std::unique_ptr<Graph> make_graph(LaunchList& list) = 0;
};

// If a launch throws, the rest of its list is dropped.
class GraphCache {
public:
  explicit GraphCache(Launcher& launcher) : launcher_(&launcher) {}

  void add(const LaunchConfig& config, std::span<const ParameterBytes> parameters);
  // Issues what is held back, and ends the list.
  void flush();

private:
  struct Known {
    LaunchList list;
    std::unique_ptr<Graph> graph;
    std::uint64_t last_use = 0;
    std::size_t runs = 0;
  };

  struct Match {
    Known* known;
    std::size_t changed = 0;
  };

  bool still_matches(Match& match, std::size_t index) const;
  bool matches(Known& known) const;
  void issue_held();
  bool replay();
  void remember();
  bool make_graph();
  void start_list();

  Launcher* launcher_;
  LaunchList list_;
  std::size_t issued_ = 0;        // of the list's launches
  std::vector<Match> candidates_; // the graphs that the list has matched so far
  std::vector<Known> graphs_;
  std::vector<Known> remembered_;
  std::uint64_t lists_ = 0;
  bool was_refused_ = false; // then no further graph is made, since each try is slow
};

} // namespace asterism::detail::cuda
