// Cost models, the choice of kernels, and their files.
#include "perfmodels/stored_model.hpp"
#include "support/temporary_folder.hpp"

#include <boost/test/unit_test.hpp>

#include <fstream>
#include <thread>

using namespace asterism::detail;
namespace fs = std::filesystem;
namespace tools = boost::test_tools;

namespace {

const Setting on_gpu{"a \"GPU\" with odd text", true};
const Setting on_cpu{"CPU"};

double launch_and_stream(double elements) { return 10e-6 + 3e-12 * elements; }

void record(CostModel& model, const Setting& setting, double elements, double seconds, int times = 3) {
  for (; times > 0; --times) model.record(setting, {elements, seconds});
}

struct Folder : TemporaryFolder {
  void store(const Setting& setting, double seconds) const {
    StoredModel model(path, identity);
    record(model.costs(), setting, 1e6, seconds);
    model.save();
  }
  [[nodiscard]] CostCurve load(const Setting& setting) const { return load(setting, identity); }
  [[nodiscard]] CostCurve load(const Setting& setting, const ModelIdentity& as) const {
    return StoredModel(path, as).costs().curve(setting);
  }
  [[nodiscard]] fs::path file() const { return fs::directory_iterator(path)->path(); }

  ModelIdentity identity{"float f(float x) {\n return x; }", "build 1"};
};

} // namespace

BOOST_AUTO_TEST_SUITE(cost_models)

BOOST_AUTO_TEST_CASE(sizes_that_have_not_been_seen) {
  CostModel model;
  for (const double elements : {1e4, 1e7}) record(model, on_gpu, elements, launch_and_stream(elements));
  for (const double elements : {3e3, 2e5, 4e6, 1e9})
    BOOST_TEST(model.curve(on_gpu).seconds(elements) == launch_and_stream(elements), tools::tolerance(0.2));
  BOOST_TEST(model.curve(on_gpu).is_firm(2e7));
  BOOST_TEST(!model.curve(on_gpu).is_firm(1e9));
  BOOST_TEST(model.curve(on_cpu).empty());
}

BOOST_AUTO_TEST_CASE(a_force_sum_grows_with_the_bodies_and_a_gather_does_not) {
  for (const bool sums : {true, false}) {
    CostModel model;
    const auto seconds = [&](double bodies) { return 1e-9 * bodies * (sums ? bodies : 1); };
    for (const double bodies : {1e3, 4e3}) record(model, {"CPU", false, bodies}, bodies, seconds(bodies));
    BOOST_TEST(model.curve({"CPU", false, 1e5}).seconds(1e5) == seconds(1e5), tools::tolerance(0.01));
  }
}

BOOST_AUTO_TEST_CASE(an_outlier_is_ignored_and_a_lasting_change_is_followed) {
  CostModel model;
  record(model, on_cpu, 1e6, 0.01, 5);
  record(model, on_cpu, 1e8, 1, 5);
  record(model, on_cpu, 1e6, 5, 1);
  BOOST_TEST(model.curve(on_cpu).seconds(1e6) == 0.01, tools::tolerance(1e-9));
  BOOST_TEST(model.surprises() == 0U);
  record(model, on_cpu, 1e6, 0.03, 3);
  BOOST_TEST(model.curve(on_cpu).seconds(1e6) == 0.03, tools::tolerance(1e-9));
  BOOST_TEST(model.curve(on_cpu).seconds(1e8) == 3, tools::tolerance(1e-9));
  BOOST_TEST(model.surprises() == 1U);
}

BOOST_AUTO_TEST_CASE(a_short_task_of_a_new_size_must_be_slow_twice) {
  CostModel model;
  record(model, on_gpu, 1e5, 20e-6);
  record(model, on_gpu, 4e5, 150e-6, 1);
  BOOST_TEST(model.curve(on_gpu).seconds(4e5) < 30e-6);
  record(model, on_gpu, 4e5, 150e-6, 1);
  BOOST_TEST(model.curve(on_gpu).seconds(4e5) == 150e-6, tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(a_small_quick_task_disproves_a_large_slow_one) {
  CostModel model;
  record(model, on_gpu, 1e7, 0.1, 1);
  record(model, on_gpu, 1e6, launch_and_stream(1e6), 1);
  BOOST_TEST(model.curve(on_gpu).seconds(1e7) < 2 * launch_and_stream(1e7));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(kernel_choice)

BOOST_AUTO_TEST_CASE(the_fastest_wins_once_trying_is_worthwhile) {
  for (const auto& [third, winner] : {std::pair(0.8, 2U), std::pair(0.99, 0U)}) {
    KernelChoice choice;
    std::array<int, 3> runs{};
    for (int call = 0; call < 50; ++call) {
      const KernelChoice::Pick pick = choice.pick(3, 5);
      if (call < 2) BOOST_TEST(!pick.is_trial);
      if (pick.is_trial) choice.start_trial(3);
      const double loading = runs.at(pick.variant)++ == 0 ? 2 : 0;
      choice.record(pick, 1000, loading + std::array{1.0, 2.0, third}.at(pick.variant));
    }
    BOOST_TEST(choice.pick(3, 5).variant == winner);
    BOOST_TEST(runs[1] == 4);
  }
}

BOOST_AUTO_TEST_CASE(calls_queued_far_ahead_start_no_more_trials_than_are_needed) {
  KernelChoice choice(std::nullopt, 10);
  int trials = 0;
  for (; choice.pick(2, 1).is_trial && trials < 100; ++trials) choice.start_trial(2);
  BOOST_TEST(trials == 8);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(stored_models, Folder)

BOOST_AUTO_TEST_CASE(costs_and_kernels_survive) {
  StoredModel model(path, identity);
  record(model.costs(), on_gpu, 1e6, 0.25);
  model.kernel_choice(on_gpu, 1e6) = {2, 0.5};
  model.save();
  BOOST_TEST(load(on_gpu).seconds(1e6) == 0.25);
  BOOST_TEST(load(on_gpu).is_firm(1e6));
  BOOST_TEST(StoredModel(path, identity).kernel_choice(on_gpu, 1e6).pick(4, 0).variant == 2U);
  BOOST_TEST(StoredModel(path, identity, true).costs().curve(on_gpu).empty());
}

// Every later release must read this.
BOOST_AUTO_TEST_CASE(version_1) {
  std::ofstream(path / "12638186101044013785")
      << "asterism-model 1 15005685507184669740\nf\n\ncurve \"GPU 0\" 1 10 1000 0.5 2000 0.75\n"
         "kernel \"GPU 0\" 7 20 1 0.5\n";
  StoredModel model(path, {"f", ""});
  BOOST_TEST(model.costs().curve({"GPU 0", true, 10}).seconds(1500) == 0.625);
  BOOST_TEST(model.kernel_choice({"GPU 0", true, 10}, 1000).pick(2, 0).variant == 1U);
}

BOOST_AUTO_TEST_CASE(another_function_build_or_machine_sees_nothing) {
  store(on_gpu, 0.25);
  BOOST_TEST(load(on_gpu, {identity.lasting, "build 2"}).empty());
  BOOST_TEST(load({"another GPU", true}).empty());
  fs::rename(file(), path / hash_of("g"));
  BOOST_TEST(load(on_gpu, {"g", identity.build}).empty());
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_short_or_changed_anywhere_is_replaced) {
  store(on_gpu, 0.25);
  const std::string whole = read_file(file());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const std::string& damaged : {whole.substr(0, at), changed}) {
      std::ofstream(file()) << damaged;
      BOOST_TEST(load(on_gpu).empty());
    }
  }
  store(on_gpu, 0.5);
  BOOST_TEST(load(on_gpu).seconds(1e6) == 0.5);
}

BOOST_AUTO_TEST_CASE(programs_that_write_at_once_leave_a_whole_file) {
  StoredModel early(path, identity);
  record(early.costs(), on_cpu, 1e6, 2);
  {
    std::vector<std::jthread> writers;
    for (int writer = 0; writer < 4; ++writer)
      writers.emplace_back([&] {
        for (int run = 0; run < 50; ++run) store(on_gpu, 0.25);
      });
  }
  early.save();
  BOOST_TEST(load(on_gpu).seconds(1e6) == 0.25);
  BOOST_TEST(load(on_cpu).seconds(1e6) == 2);
  BOOST_TEST(std::distance(fs::directory_iterator(path), {}) == 1);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(swings_at_one_size_do_not_pile_up_at_others) {
  using namespace asterism::detail;
  const Setting here{"here", false, 1};
  const Setting idle{"idle", false, 1};
  CostModel model;
  model.record(idle, {1e6, 0.01});
  model.record(here, {4e6, 0.04});
  for (int swing = 0; swing < 200; ++swing) {
    // A fall that comes in small steps is no surprise, but the rise is one.
    for (const double seconds : {0.3, 0.18, 0.1, 0.06, 0.035, 0.02})
      for (int repeat = 0; repeat < 5; ++repeat) model.record(here, {1e6, seconds});
  }
  BOOST_TEST(model.curve(here).seconds(4e6) < 10);
  BOOST_TEST(model.curve(idle).seconds(1e6) < 100);
}
