#include "src/cuda/graph_cache.hpp"

#include <boost/test/unit_test.hpp>

#include <cstring>
#include <random>
#include <stdexcept>

using namespace asterism::detail::cuda;

namespace {

// The blocks of a launch, and its parameter.
using Launched = std::pair<unsigned, int>;
using Launches = std::vector<Launched>;

Launches launches(std::size_t count, unsigned blocks = 1, int value = 0) { return {count, Launched(blocks, value)}; }

Launched read_launch(LaunchList& list, std::size_t index) {
  int value = 0;
  std::memcpy(&value, list.parameters(index)[1], sizeof value);
  return {list.config(index).blocks, value};
}

} // namespace

// Notes what a device would run.
struct PaperDevice : Launcher {
  struct PaperGraph : Graph {
    explicit PaperGraph(PaperDevice& owner) : device(&owner) { ++device->live_graphs; }
    ~PaperGraph() override { --device->live_graphs; }

    bool update(LaunchList& list, std::size_t index) override {
      ++device->updates;
      nodes[index] = read_launch(list, index);
      return !device->refuses_graphs;
    }

    void launch() override {
      ++device->replays;
      device->ran.insert(device->ran.end(), nodes.begin(), nodes.end());
    }

    PaperDevice* device;
    Launches nodes;
  };

  void launch(LaunchList& list, std::size_t index) override {
    if (list.config(index).blocks == 0) throw std::invalid_argument("no blocks");
    ran.push_back(read_launch(list, index));
  }

  std::unique_ptr<Graph> make_graph(LaunchList& list) override {
    ++builds;
    if (refuses_graphs) return nullptr;
    auto graph = std::make_unique<PaperGraph>(*this);
    for (std::size_t index = 0; index < list.size(); ++index) graph->nodes.push_back(read_launch(list, index));
    return graph;
  }

  void add(const Launches& list) {
    const char first = 0;
    for (const auto& [blocks, value] : list) {
      const ParameterBytes parameters[]{{&first, sizeof first}, {&value, sizeof value}};
      cache.add({.blocks = blocks}, parameters);
    }
  }

  // However they are issued, the device must get just these.
  void run(const Launches& list, std::size_t times = 1) {
    for (std::size_t time = 0; time < times; ++time) {
      ran.clear();
      add(list);
      cache.flush();
      BOOST_REQUIRE(ran == list);
    }
  }

  Launches ran;
  std::size_t builds = 0, live_graphs = 0, updates = 0, replays = 0;
  bool refuses_graphs = false;
  GraphCache cache{*this};
};

BOOST_FIXTURE_TEST_SUITE(graph_cache, PaperDevice)

BOOST_AUTO_TEST_CASE(a_list_that_recurs_is_replayed_unless_it_is_short) {
  run(launches(least_graph_launches - 1), 10);
  run(launches(least_graph_launches), runs_before_graph - 1);
  BOOST_TEST(builds == 0U);
  run(launches(least_graph_launches), 6);
  BOOST_TEST(builds == 1U);
  BOOST_TEST(replays == 5U);
  BOOST_TEST(updates == 0U);
}

BOOST_AUTO_TEST_CASE(launches_wait_only_while_they_match_a_graph) {
  add(launches(1));
  BOOST_TEST(ran.size() == 1U);
  cache.flush();
  run(launches(10), runs_before_graph);
  ran.clear();
  add(launches(4));
  BOOST_TEST(ran.empty());
  add(launches(1, 2));
  BOOST_TEST(ran.size() == 5U);
  cache.flush();
  run(launches(9));
  run(launches(11));
  BOOST_TEST(replays == 0U);
}

BOOST_AUTO_TEST_CASE(only_the_launches_that_changed_are_updated) {
  Launches list = launches(10);
  run(list, runs_before_graph);
  list[2].second = list[9].second = 7;
  run(list, 2);
  BOOST_TEST(updates == 2U);
  BOOST_TEST(replays == 2U);
}

BOOST_AUTO_TEST_CASE(containers_that_swap_get_two_graphs_even_beside_a_changing_value) {
  for (int step = 0; step < 20; ++step) {
    Launches list = launches(10, 1, step % 2);
    list[3].second = step;
    run(list);
  }
  BOOST_TEST(builds == 2U);
  BOOST_TEST(replays == 20 - 2 * runs_before_graph);
  BOOST_TEST(updates == replays);
}

BOOST_AUTO_TEST_CASE(lists_that_never_recur_get_no_graph_and_evict_none) {
  run(launches(10, 1, -1), runs_before_graph);
  for (int step = 0; step < 1000; ++step) run(launches(10, 1, step));
  run(launches(10, 1, -1));
  BOOST_TEST(builds == 1U);
  BOOST_TEST(replays == 1U);
}

BOOST_AUTO_TEST_CASE(a_full_cache_gives_up_its_oldest_graph_once_that_is_long_unused) {
  for (unsigned blocks = 1; blocks <= most_graphs + 1; ++blocks) run(launches(10, blocks), runs_before_graph);
  BOOST_TEST(builds == most_graphs);
  run(launches(10, 1), lists_before_eviction);
  run(launches(10, most_graphs + 1));
  BOOST_TEST(builds == most_graphs + 1);
  BOOST_TEST(live_graphs == most_graphs);
  replays = 0;
  run(launches(10, 2));
  BOOST_TEST(replays == 0U);
  run(launches(10, 1));
  BOOST_TEST(replays == 1U);
}

BOOST_AUTO_TEST_CASE(a_very_long_list_is_cut) {
  run(launches((runs_before_graph + 2) * most_graph_launches + 1));
  BOOST_TEST(replays == 2U);
}

BOOST_AUTO_TEST_CASE(a_refused_graph_is_not_tried_again) {
  refuses_graphs = true;
  run(launches(10), 20);
  BOOST_TEST(builds == 1U);
}

BOOST_AUTO_TEST_CASE(a_refused_update_falls_back_on_launches) {
  Launches list = launches(10);
  run(list, runs_before_graph);
  refuses_graphs = true;
  list[5].second = 1;
  run(list, 10);
  BOOST_TEST(replays == 0U);
  BOOST_TEST(live_graphs == 0U);
}

BOOST_AUTO_TEST_CASE(a_launch_that_throws_follows_those_before_it_and_leaves_nothing_behind) {
  run(launches(10), runs_before_graph);
  ran.clear();
  add(launches(4));
  BOOST_CHECK_THROW(add(launches(1, 0)), std::invalid_argument);
  cache.flush();
  BOOST_TEST(ran.size() == 4U);
  run(launches(10));
  BOOST_TEST(replays == 1U);
}

BOOST_AUTO_TEST_CASE(random_lists_run_as_they_were_given) {
  std::mt19937 random(1);
  for (int step = 0; step < 5000; ++step) {
    Launches list = launches(6 + random() % 6, 1 + random() % 4, static_cast<int>(random() % 3));
    for (auto changes = random() % 5; changes > 0; --changes) list[random() % list.size()].second = step;
    run(list);
  }
  BOOST_TEST(replays > 500U);
  BOOST_TEST(live_graphs <= most_graphs);
}

BOOST_AUTO_TEST_SUITE_END()
