#include "planning/simulation.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace simulation {
namespace {

constexpr double launch_seconds = 10e-6;
constexpr double gpu_width = 16384;

double real(std::size_t count) { return static_cast<double>(count); }

bool is_device(const Hardware& hardware) { return hardware.workers == 1; }

} // namespace

Hardware cpus(double seconds_per_element) { return {15, seconds_per_element}; }

Hardware gpu(double seconds_per_element, double bandwidth) { return {1, seconds_per_element, bandwidth}; }

Program::Program(std::vector<Hardware> machine, std::size_t elements)
    : hardware(std::move(machine)), workload{elements}, x_(elements * sizeof(float)), y_(elements * sizeof(float)) {}

unsigned Program::node_of(std::size_t team) const {
  return is_device(hardware[team]) ? static_cast<unsigned>(team + 1) : host_node;
}

Situation Program::situation() {
  const double pinning = pinned ? 0 : 0.1e-9 * real(x_.bytes());
  Situation made{workload, {}, {{&x_, true, false, false, pinned, pinning}, {&y_, true, true, false, pinned, pinning}}};
  for (std::size_t team = 0; team < hardware.size(); ++team) {
    const double bandwidth = hardware[is_device(hardware[team]) ? team : 0].bandwidth;
    CostCurve curve = model_.curve({std::to_string(team), is_device(hardware[team])});
    if (const double rate = hardware[team].predicted_seconds_per_element; rate > 0 && curve.empty())
      curve = CostCurve::predicted(std::array{Sample{real(workload.elements), rate * real(workload.elements)}}, 0);
    if (is_device(hardware[team])) curve.set_width(gpu_width);
    made.teams.push_back({node_of(team),
                          hardware[team].workers,
                          {bandwidth, bandwidth / 6},
                          curve,
                          fixed_shares.empty() ? 0 : fixed_shares[team],
                          is_device(hardware[team]) ? backlog : 0,
                          curve.is_predicted() ? hardware[team].doubt : 1});
  }
  made.jobs = jobs;
  made.data_is_busy = data_is_busy;
  made.data[1].read = reads_y;
  if (table.bytes() > 0) made.data.push_back({&table, true, false, true, pinned});
  made.surprises = model_.surprises();
  made.overruns = model_.overruns();
  return made;
}

double Program::run(std::size_t team, std::size_t first, std::size_t last, Outcome& outcome) {
  Hardware& worker = hardware[team];
  const double all = real(workload.elements);
  const double cost = (cost_up_to(real(last) / all) - cost_up_to(real(first) / all)) * all;
  const bool is_warm = !previous_elements_.empty() && previous_elements_[team] == workload.elements;
  const double computing = std::exchange(worker.delay, 0) + (is_warm ? 0 : worker.warming) +
                           (is_device(worker) ? launch_seconds + std::max(cost, gpu_width) * worker.seconds_per_element
                                              : cost * worker.seconds_per_element);
  totals_[team].elements += real(last - first);
  totals_[team].seconds += computing;
  ++task_counts_[team];
  outcome.elements[team] += last - first;

  const unsigned node = node_of(team);
  const std::size_t begin = first * sizeof(float);
  const std::size_t end = last * sizeof(float);
  const std::size_t moved = x_.missing_on(node, begin, end) + (reads_y ? y_.missing_on(node, begin, end) : 0) +
                            table.missing_on(node, 0, table.bytes());
  table.copy_to(node, 0, table.bytes());
  outcome.bytes_moved += moved;
  x_.copy_to(node, begin, end);
  y_.keep_on(mask_of_node(node), begin, end);
  return computing + real(moved) / hardware[is_device(worker) ? team : 0].bandwidth * (pinned ? 1 : 6);
}

double Program::run_tasks(Outcome& outcome) {
  const Plan& plan = outcome.plan;
  double longest = 0;
  for (std::size_t team = 0; team < hardware.size(); ++team) {
    std::vector<double> busy(hardware[team].workers, plan.is_direct ? 0 : launch_seconds);
    for (std::size_t task = 0; task < plan.team_of.size(); ++task)
      if (plan.team_of[task] == team)
        *std::ranges::min_element(busy) += run(team, plan.cut[task], plan.cut[task + 1], outcome);
    longest = std::max(longest, std::ranges::max(busy));
  }
  return longest;
}

double Program::run_deal(Outcome& outcome) {
  const Cut& grains = outcome.plan.cut;
  Dealer dealer({grains, outcome.plan.paces});
  std::multimap<double, std::pair<Chunk, double>> by_end;
  std::vector<double> device_free(hardware.size());
  for (double now = 0;;) {
    for (const Chunk& chunk : dealer.deal()) {
      const double taken = run(chunk.team, grains[chunk.first_grain], grains[chunk.last_grain], outcome);
      const double start = is_device(hardware[chunk.team]) ? std::max(now, device_free[chunk.team]) : now;
      by_end.insert({device_free[chunk.team] = start + taken, {chunk, taken}});
    }
    if (by_end.empty()) return now;
    const auto first = by_end.extract(by_end.begin());
    now = first.key();
    dealer.finish(first.mapped().first, first.mapped().second);
  }
}

Outcome Program::call() {
  Situation now = situation();
  Outcome outcome{plan(now, experience_), 0, std::vector<std::size_t>(hardware.size())};
  totals_.assign(hardware.size(), {});
  task_counts_.assign(hardware.size(), 0);
  outcome.seconds = outcome.plan.is_dealt() ? run_deal(outcome) : run_tasks(outcome);
  for (std::size_t team = 0; team < hardware.size(); ++team) {
    if (task_counts_[team] == 0) continue;
    const double size =
        is_device(hardware[team]) ? totals_[team].elements / task_counts_[team] : real(workload.elements);
    model_.record({std::to_string(team), is_device(hardware[team])}, {size, totals_[team].rate() * size});
  }
  for (Residency* place : {&x_, &y_}) {
    place->carry(outcome.plan.debt, outcome.plan.pinning_debt);
    place->note_call(place == &y_, false, &experience_.outputs);
  }
  previous_elements_ = outcome.elements;
  pinned |= outcome.plan.pins;
  seconds += outcome.seconds;
  bytes_moved += outcome.bytes_moved;
  return outcome;
}

Outcome Program::calls(int count) {
  while (--count > 0) call();
  return call();
}

void Program::write_on_host() {
  for (Residency* place : {&x_, &y_}) {
    place->note_host_use(true);
    place->keep_on(mask_of_node(host_node), 0, place->bytes());
  }
}

void Program::read_on_host() {
  y_.note_host_use(false);
  y_.copy_to(host_node, 0, y_.bytes());
}

void Program::replace_y() { y_ = Residency(y_.bytes()); }

void Program::move_y_to_x() {
  x_ = y_;
  replace_y();
}

void Program::put_on(std::size_t team) {
  for (Residency* place : {&x_, &y_}) {
    place->note_call(true, true);
    place->keep_on(mask_of_node(node_of(team)), 0, place->bytes());
  }
}

} // namespace simulation
