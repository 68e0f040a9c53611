// The planner's decisions, on machines on paper.
#include "planning/simulation.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <numeric>
#include <random>

using namespace simulation;
using std::size_t;

namespace {

constexpr size_t large = size_t{1} << 28;
constexpr double saxpy_on_a_core = 1.3e-9;
constexpr double saxpy_on_a_gpu = 3e-12;

Program saxpy(size_t elements) { return {{gpu(saxpy_on_a_gpu), cpus(saxpy_on_a_core)}, elements}; }

double share(const Outcome& outcome, size_t team) {
  return static_cast<double>(outcome.elements[team]) / static_cast<double>(outcome.plan.cut.back());
}

// The last of that many calls that was not a probe.
Outcome settled(Program& program, int calls, bool from_host = false) {
  for (;; --calls) {
    if (from_host) program.write_on_host();
    Outcome outcome = program.call();
    if (from_host) program.read_on_host();
    if (calls <= 1 && !outcome.plan.is_probe) return outcome;
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(planner)

BOOST_AUTO_TEST_CASE(data_on_a_fast_device_is_one_task_there) {
  for (const size_t elements : {size_t{1} << 20, size_t{1} << 24, large}) {
    Program program = saxpy(elements);
    program.put_on(0);
    BOOST_TEST(program.call().plan.team_of == std::vector<size_t>{0});
    BOOST_TEST(settled(program, 1000).plan.team_of == std::vector<size_t>{0});
    // Probes of the CPUs take little of the time.
    BOOST_TEST(program.seconds < 1001 * 1.1 * settled(program, 1).seconds);
  }
}

BOOST_AUTO_TEST_CASE(a_short_call_runs_on_the_calling_thread) {
  Program program = saxpy(1000);
  BOOST_TEST(!program.call().plan.is_direct); // it might have been costly
  BOOST_TEST(program.calls(5).plan.is_obvious);
  BOOST_TEST(program.bytes_moved == 0U);

  Program from_device = saxpy(1000);
  from_device.put_on(0);
  BOOST_TEST(settled(from_device, 100).plan.is_direct);
}

BOOST_AUTO_TEST_CASE(jobs_run_their_own_calls) {
  Program job({cpus(2e-9)}, 1 << 20);
  job.jobs = 100;
  BOOST_TEST(job.calls(3).plan.is_direct);
  job.jobs = 2;
  BOOST_TEST(job.call().plan.is_direct);
  job.data_is_busy = true;
  BOOST_TEST(job.call().plan.team_of.size() >= 7U);
  Program long_job({cpus(2e-7)}, 1 << 20);
  long_job.jobs = 2;
  BOOST_TEST(long_job.calls(3).plan.team_of.size() >= 7U);
}

BOOST_AUTO_TEST_CASE(a_busy_device_keeps_the_jobs_that_gain_most_from_it) {
  const auto share_of_device = [](double core_seconds_per_element, double backlog) {
    Program job({gpu(1e-11), cpus(core_seconds_per_element)}, 1 << 20);
    job.jobs = 100;
    job.backlog = backlog;
    return share(settled(job, 200), 0);
  };
  BOOST_TEST(share_of_device(0.5e-9, 0) == 1);
  BOOST_TEST(share_of_device(0.5e-9, 2e-3) == 0);
  BOOST_TEST(share_of_device(30e-9, 2e-3) == 1);
}

BOOST_AUTO_TEST_CASE(many_jobs_keep_their_short_calls_from_a_device) {
  const auto share_of_device = [](size_t jobs) {
    Program job({gpu(1e-11), cpus(1e-9)}, 1 << 16);
    job.jobs = jobs;
    return share(settled(job, 200), 0);
  };
  BOOST_TEST(share_of_device(100) == 0);
  BOOST_TEST(share_of_device(0) == 1);
}

BOOST_AUTO_TEST_CASE(jobs_do_not_probe_teams_that_are_known) {
  Program job({gpu(1e-11), cpus(30e-9)}, 1 << 20);
  job.calls(20);
  job.jobs = 100;
  int probes = 0;
  for (int call = 0; call < 20000; ++call) probes += job.call().plan.is_probe ? 1 : 0;
  BOOST_TEST(probes == 0);
}

BOOST_AUTO_TEST_CASE(the_number_of_tasks_follows_the_cost_and_not_the_size) {
  const auto tasks = [](size_t elements, double seconds_per_element) {
    return Program({cpus(seconds_per_element)}, elements).calls(3).plan.team_of.size();
  };
  BOOST_TEST(tasks(4096, 1e-9) == 1U);
  BOOST_TEST(tasks(4096, 2e-5) >= 120U);
  BOOST_TEST(tasks(1 << 20, 3e-9) == 15U); // one for each worker, and not 16
}

BOOST_AUTO_TEST_CASE(one_pass_over_host_data_is_shared_about_as_well_as_by_the_best_fixed_split) {
  double best = 1;
  for (int percent = 0; percent <= 100; percent += 5) {
    Program fixed = saxpy(large);
    fixed.fixed_shares = {percent * 1.0, 100.0 - percent};
    const Outcome outcome = settled(fixed, 3, true);
    BOOST_TEST(std::abs(share(outcome, 0) - percent / 100.0) < 0.002);
    best = std::min(best, outcome.seconds);
  }
  Program program = saxpy(large);
  BOOST_TEST(settled(program, 1 + 3, true).seconds < best / 0.95);
  BOOST_TEST(settled(program, 50, true).plan.output_returns);
}

BOOST_AUTO_TEST_CASE(data_that_the_host_keeps_writing_stays_behind_a_slow_bus) {
  Program program({gpu(saxpy_on_a_gpu, 2e9), cpus(saxpy_on_a_core)}, 1 << 24);
  BOOST_TEST(share(settled(program, 500, true), 0) == 0);
}

BOOST_AUTO_TEST_CASE(a_move_comes_once_it_has_been_paid_for) {
  for (const double bandwidth : {1e9, 8e9, 50e9}) {
    const double move = 2.0 * sizeof(float) * large / bandwidth;
    Program program({gpu(saxpy_on_a_gpu, bandwidth), cpus(saxpy_on_a_core)}, large);
    BOOST_TEST(share(program.calls(2), 0) < 0.7);
    BOOST_TEST(share(settled(program, 298), 0) == 1);
    BOOST_TEST(program.seconds < 2.1 * move + 300 * 1.05 * saxpy_on_a_gpu * large);
    BOOST_TEST(program.bytes_moved < 1.02 * 2 * sizeof(float) * large);
  }
}

BOOST_AUTO_TEST_CASE(containers_are_pinned_once_that_has_been_paid_for) {
  Program program({gpu(saxpy_on_a_gpu), cpus(4 * saxpy_on_a_core)}, 1 << 24);
  program.pinned = false;
  settled(program, 3, true);
  BOOST_TEST(!program.pinned);
  BOOST_TEST(share(settled(program, 100, true), 0) > 0.5);
  BOOST_TEST(program.pinned);
}

BOOST_AUTO_TEST_CASE(unlike_devices_get_uneven_shares_that_then_stay) {
  Program program({gpu(1e-11), gpu(3e-11), cpus(1e-7)}, large);
  BOOST_TEST(program.call().seconds < 0.04); // the transfers take 0.02
  const Outcome outcome = settled(program, 300);
  BOOST_TEST(outcome.seconds < 1.1 * 0.75e-11 * large);
  BOOST_TEST(outcome.plan.team_of == (std::vector<size_t>{0, 1}));
  BOOST_TEST(std::abs(share(outcome, 0) - 0.75) < 0.05);
  program.bytes_moved = 0;
  program.calls(100);
  BOOST_TEST(program.bytes_moved < large / 20);
}

BOOST_AUTO_TEST_CASE(a_new_function_gives_a_slow_team_little) {
  for (const bool two_passes : {false, true}) {
    Program slow_device({gpu(1e-8), cpus(1e-9)}, large);
    slow_device.workload.two_passes = two_passes;
    for (int call = 0; call < 20; ++call) BOOST_TEST(share(slow_device.call(), 0) < 0.02);
  }
  Program slow_cpus({gpu(1e-9), cpus(1e-5)}, 1 << 24);
  const Outcome first = slow_cpus.call();
  BOOST_TEST(share(first, 1) < 0.02);
  BOOST_TEST(first.seconds < 4 * 1e-9 * (1 << 24));
  BOOST_TEST(first.plan.is_awaited);
}

BOOST_AUTO_TEST_CASE(a_team_that_is_slow_only_while_cold_wins_a_short_call) {
  Program program({gpu(saxpy_on_a_gpu), cpus(2e-10)}, 1 << 16);
  program.hardware[1].warming = 30e-6;
  BOOST_TEST(settled(program, 2000, true).plan.is_direct);
}

BOOST_AUTO_TEST_CASE(a_team_that_has_become_very_slow_gets_at_most_one_whole_call) {
  Program program = saxpy(1 << 18);
  program.reads_y = false;
  program.calls(2000);
  program.hardware[1].seconds_per_element *= 1000;
  int whole_calls = 0;
  for (int call = 0; call < 100000; ++call) whole_calls += share(program.call(), 1) == 1 ? 1 : 0;
  BOOST_TEST(whole_calls <= 1);
}

BOOST_AUTO_TEST_CASE(a_device_whose_first_task_was_slow_gets_work_later) {
  for (const size_t elements : {size_t{1} << 20, large}) {
    Program program = saxpy(elements);
    program.hardware[0].delay = 0.1;
    BOOST_TEST(share(settled(program, 200), 0) == 1);
  }
}

BOOST_AUTO_TEST_CASE(the_work_follows_a_device_that_slows_down_and_recovers) {
  Program program = saxpy(1 << 24);
  BOOST_TEST(share(settled(program, 100), 0) == 1);
  program.hardware[0].seconds_per_element *= 1000;
  BOOST_TEST(share(settled(program, 40), 0) < 0.1);
  program.hardware[0].seconds_per_element /= 1000;
  BOOST_TEST(share(settled(program, 1500), 0) == 1);
}

BOOST_AUTO_TEST_CASE(a_function_that_grows_costlier_everywhere_is_not_sent_to_the_slower_team) {
  Program program({gpu(1e-10), cpus(1e-6)}, 1 << 24);
  settled(program, 100);
  for (Hardware& hardware : program.hardware) hardware.seconds_per_element *= 1000;
  for (int call = 0; call < 20; ++call) BOOST_TEST(share(program.call(), 1) < 0.05);
}

BOOST_AUTO_TEST_CASE(a_function_that_is_costly_now_and_then_is_planned_for_the_worst) {
  for (const bool has_gpu : {false, true}) {
    Program program(has_gpu ? std::vector{gpu(1e-12), cpus(1e-9)} : std::vector{cpus(1e-9)}, 1 << 16);
    BOOST_TEST(settled(program, 20, true).plan.is_direct);
    for (int call = 0; call < 50; ++call) {
      const bool is_costly = call % 5 == 0;
      program.cost_up_to = [=](double at) { return (is_costly ? 2000 : 1) * at; };
      program.write_on_host();
      const double seconds = program.call().seconds;
      if (is_costly && call > 0) BOOST_TEST(seconds < (has_gpu ? 0.002 : 0.01)); // one core takes 0.13
    }
    program.cost_up_to = [](double at) { return at; };
    BOOST_TEST(settled(program, 11000, true).plan.is_direct);
  }
}

BOOST_AUTO_TEST_CASE(a_new_output_is_expected_to_be_used_as_the_last_ones_were) {
  Program read_at_once = saxpy(1 << 24);
  Program passed_on = saxpy(1 << 24);
  for (Program* program : {&read_at_once, &passed_on}) program->reads_y = program->pinned = false;
  for (int call = 0; call < 200; ++call) {
    read_at_once.call();
    read_at_once.read_on_host();
    read_at_once.replace_y();
    passed_on.table = Residency(64); // as if the host had just written it
    passed_on.call();
    passed_on.move_y_to_x();
  }
  BOOST_TEST(share(read_at_once.call(), 0) < 0.3);
  BOOST_TEST(!read_at_once.pinned);
  BOOST_TEST(share(passed_on.call(), 0) > 0.9);
}

BOOST_AUTO_TEST_CASE(probes_that_need_a_large_table_are_rare) {
  Program program = saxpy(1 << 20);
  program.put_on(0);
  for (int call = 0; call < 2000; ++call) {
    program.table = Residency(large);
    program.table.keep_on(mask_of_node(1), 0, large);
    program.call();
  }
  BOOST_TEST(program.bytes_moved < 3 * large);
}

BOOST_AUTO_TEST_CASE(a_costly_region_that_moves_is_shared_evenly) {
  constexpr size_t elements = 1 << 24;
  constexpr double ideal = 1e-8 * elements / 2;
  Program program({gpu(1e-8), cpus(15e-8)}, elements);
  for (int frame = 0; frame < 40; ++frame) {
    const double start = frame % 9 * 0.1;
    program.cost_up_to = [=](double at) { return 0.02 * at + 0.98 * std::clamp((at - start) / 0.2, 0.0, 1.0); };
    const Outcome outcome = program.call();
    program.read_on_host();
    if (frame > 3) BOOST_TEST(outcome.seconds < 1.45 * ideal, "frame " << frame << ": " << outcome.seconds / ideal);
  }
  BOOST_TEST(program.seconds < 40 * 1.25 * ideal);
}

BOOST_AUTO_TEST_CASE(the_pieces_of_a_fold_on_cpus_depend_on_the_size_alone) {
  for (const size_t elements : {100UL, 100000UL, 5000001UL, 1UL << 30}) {
    const auto pieces = [&](size_t workers, double seconds_per_element) {
      Program program({{workers, seconds_per_element}}, elements);
      program.workload.folds = true;
      return program.calls(3).plan.pieces;
    };
    BOOST_TEST(pieces(2, 1e-10) == pieces(48, 1e-3));
  }
}

BOOST_AUTO_TEST_CASE(every_plan_covers_its_call_within_the_limits) {
  std::mt19937_64 engine(1);
  const auto up_to = [&](size_t bits) { return 1 + engine() % (size_t{1} << engine() % bits); };
  const auto speed = [&] { return 1e-12 * static_cast<double>(up_to(20)); };
  for (int trial = 0; trial < 1500; ++trial) {
    std::vector<Hardware> machine(engine() % 3);
    std::ranges::generate(machine, [&] { return gpu(speed(), 1e8 * static_cast<double>(up_to(10))); });
    const bool streams = !machine.empty() && engine() % 4 == 0;
    if (machine.empty() || engine() % 4 != 0) machine.push_back({2 + engine() % 40, speed()});
    const size_t plane = up_to(18);
    const size_t planes = up_to(12);
    Program program(machine, plane * planes);
    Workload& workload = program.workload;
    workload = {plane * planes, plane, engine() % 2 == 0, engine() % 3, up_to(10)};
    if (streams) workload.longest_task = plane * (1 + planes / up_to(6));
    workload.folds = engine() % 2 == 0;
    workload.two_passes = workload.folds && engine() % 2 == 0;
    program.pinned = engine() % 2 == 0;
    for (int call = 0; call < 12; ++call) {
      if (engine() % 4 == 0) program.write_on_host();
      const Outcome outcome = program.call();
      const Cut& cut = outcome.plan.cut;
      BOOST_REQUIRE(cut.front() == 0 && cut.back() == workload.elements);
      BOOST_REQUIRE(std::ranges::includes(outcome.plan.pieces, cut));
      BOOST_REQUIRE(std::reduce(outcome.elements.begin(), outcome.elements.end()) == workload.elements);
      for (size_t task = 0; task + 1 < cut.size(); ++task) {
        const bool on_cpus = !outcome.plan.is_dealt() && machine[outcome.plan.team_of[task]].workers > 1;
        BOOST_REQUIRE(cut[task] < cut[task + 1] && (on_cpus || cut[task + 1] - cut[task] <= workload.longest_task) &&
                      (!workload.whole_planes || cut[task] % plane == 0));
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
