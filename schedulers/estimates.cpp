#include "schedulers/estimates.hpp"

#include "schedulers/tuning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace asterism::detail {
namespace {

double bandwidth(const TeamModel& team, const Datum& datum) {
  return datum.pinned ? team.bus.pinned : team.bus.pageable;
}

// With no history, data that has just come from the host is expected to go back there.
bool expects_return(const Situation& situation) {
  const auto output = std::ranges::find(situation.data, true, &Datum::written);
  if (output == situation.data.end()) return false;
  if (situation.workload.streams()) return true;
  if (const std::optional<bool> habit = output->residency->returns_to_host()) return *habit;
  if (situation.outputs_return) return *situation.outputs_return;
  std::size_t read = 0;
  std::size_t from_the_host = 0;
  for (const Datum& datum : situation.data) {
    const Residency& place = *datum.residency;
    if (datum.read) read += place.bytes();
    if (datum.read && place.is_anchored())
      from_the_host += place.bytes() - place.missing_on(host_node, 0, place.bytes());
  }
  return 2 * from_the_host > read;
}

} // namespace

std::size_t teams_at_work(const Borders& borders) {
  std::size_t count = 0;
  for (std::size_t team = 0; team + 1 < borders.size(); ++team) count += borders[team] < borders[team + 1] ? 1U : 0U;
  return count;
}

Estimates::Estimates(const Situation& situation)
    : situation_(&situation), workload_(&situation.workload), output_returns_(expects_return(situation)) {
  const TeamModel& last = situation.teams.back();
  const double elements = real(workload_->elements);
  if (last.is_cpu() && !last.curve.empty()) core_seconds_per_element_ = last.curve.seconds(elements) / elements;
  else core_seconds_per_element_ = tuning::guessed_core_seconds * real(workload_->work_per_element);
}

double Estimates::of_call(const Borders& borders, Horizon horizon) const {
  double longest = 0;
  for (std::size_t team = 0; team < situation_->teams.size(); ++team)
    longest = std::max(longest, of_share(situation_->teams[team], borders[team], borders[team + 1], horizon));
  if (teams_at_work(borders) == 1) return longest;
  bool uses_a_bus = false;
  for (std::size_t team = 0; team < situation_->teams.size(); ++team)
    uses_a_bus |= borders[team] < borders[team + 1] &&
                  moving(situation_->teams[team], borders[team], borders[team + 1], horizon) > 0;
  longest += workload_->shares_memory ? tuning::merging + real(workload_->merged_bytes) * tuning::merging_a_byte : 0;
  return longest + tuning::sharing + (uses_a_bus ? tuning::sharing_the_host : 0);
}

double Estimates::of_share(const TeamModel& team, std::size_t first, std::size_t last, Horizon horizon) const {
  const std::size_t elements = last - first;
  if (elements == 0) return 0;
  const Transfers moves = transfers(team, first, last, horizon);
  if (!team.is_cpu()) return team.backlog + on_device(team, elements, moves, device_tasks(team, elements, moves));
  const double core_seconds = core_seconds_per_element_ * real(elements);
  if (elements == workload_->elements && situation_->may_be_batched && !workload_->two_passes &&
      core_seconds > tuning::shortest_shared_batch && core_seconds < real(team.workers) * tuning::longest_batch_of_one)
    return moves.in + std::min(core_seconds, tuning::cpu_batch + core_seconds / real(team.workers));
  if (elements == workload_->elements && moves.in == 0 && runs_directly(team))
    return core_seconds / real(std::min(shared_pieces(), own_cores(team)));
  const double cores = real(std::min({cpu_tasks(team, elements), own_cores(team), elements}));
  const double start = tuning::cpu_call + cores * tuning::cpu_task;
  return moves.in + (workload_->two_passes && cores > 1 ? 2 : 1) * start + core_seconds / cores;
}

double Estimates::computing(const TeamModel& team, std::size_t elements) const {
  if (team.is_cpu()) return core_seconds_per_element_ * real(elements) / real(team.workers);
  return team.curve.empty() ? 0 : team.curve.seconds(real(elements));
}

double Estimates::moving(const TeamModel& team, std::size_t first, std::size_t last, Horizon horizon) const {
  const Transfers moves = transfers(team, first, last, horizon);
  return moves.overlap ? std::max(moves.in, moves.out) : moves.in + moves.out;
}

double Estimates::moving_everything(const TeamModel& team) const {
  double seconds = 0;
  for (const Datum& datum : situation_->data)
    seconds += (datum.read && datum.written ? 2 : 1) * real(datum.residency->bytes()) / bandwidth(team, datum);
  return seconds;
}

double Estimates::moving_wholes(const TeamModel& team) const {
  double seconds = 0;
  for (const Datum& datum : situation_->data)
    if (datum.whole)
      seconds += real(datum.residency->missing_on(team.node, 0, datum.residency->bytes())) / bandwidth(team, datum);
  return seconds;
}

Estimates::Transfers Estimates::transfers(const TeamModel& team, std::size_t first, std::size_t last,
                                          Horizon horizon) const {
  Transfers moves{.overlap = !workload_->two_passes};
  const bool shared = last - first < workload_->elements;
  for (const Datum& datum : situation_->data) {
    const Residency& place = *datum.residency;
    const auto byte_at = [&](std::size_t element) {
      return static_cast<std::size_t>(std::llrint(real(place.bytes()) * (real(element) / real(workload_->elements))));
    };
    const std::size_t begin = datum.whole ? 0 : byte_at(first);
    const std::size_t end = datum.whole ? place.bytes() : byte_at(last);
    const auto add = [&](double& seconds, std::size_t bytes) {
      if (bytes == 0) return;
      seconds += tuning::transfer + real(bytes) / bandwidth(team, datum);
      moves.overlap &= datum.pinned && !datum.whole;
    };
    const bool always_moves = place.is_anchored() || (workload_->streams() && !datum.whole);
    // Teams that share the writing of a container must exchange it before they can each read all of it.
    const bool is_exchanged = datum.whole && shared && place.is_fresh();
    if (datum.read && (horizon == Horizon::ThisCall || always_moves))
      add(moves.in, place.missing_on(team.node, begin, end));
    else if (is_exchanged) add(moves.in, place.bytes());
    if (datum.written && output_returns_ && !team.is_cpu()) add(moves.out, end - begin);
  }
  return moves;
}

// With several tasks the three stages form a pipeline.
double Estimates::on_device(const TeamModel& team, std::size_t elements, const Transfers& moves,
                            std::size_t tasks) const {
  const bool reads_twice = workload_->two_passes && (tasks > 1 || elements < workload_->elements);
  const double kernels = real(tasks) * computing(team, elements / tasks) * (reads_twice ? 1.5 : 1);
  const double all = moves.in + kernels + moves.out;
  const double slowest = moves.overlap ? std::max({moves.in, kernels, moves.out}) : all;
  return tuning::device_call + real(tasks - 1) * tuning::device_task + slowest + (all - slowest) / real(tasks);
}

std::size_t Estimates::device_tasks(const TeamModel& team, std::size_t elements, const Transfers& moves) const {
  if (elements > workload_->longest_task) return elements / workload_->longest_task + 1;
  std::size_t tasks = 1;
  if (!moves.overlap || moves.in + moves.out == 0) return tasks;
  while (tasks < tuning::most_overlapped_tasks && 2 * tasks <= elements &&
         on_device(team, elements, moves, 2 * tasks) * 1.02 < on_device(team, elements, moves, tasks))
    tasks *= 2;
  return tasks;
}

std::size_t Estimates::cpu_tasks(const TeamModel& team, std::size_t elements) const {
  const double seconds = core_seconds_per_element_ * real(elements);
  const std::size_t most_rounds = std::clamp<std::size_t>(256 / team.workers, 4, 64);
  std::size_t rounds = std::bit_floor(static_cast<std::size_t>(
      std::clamp(seconds / real(team.workers) / tuning::cpu_task_worth_adding, 1.0, real(most_rounds))));
  const bool may_be_costly = is_unpredictable(team);
  if (may_be_costly) rounds = std::max<std::size_t>(rounds, 2);
  if (workload_->halo_planes > 0 && workload_->plane > 1) {
    const std::size_t thick = elements / workload_->plane / workload_->halo_planes / tuning::planes_per_halo_plane;
    rounds = std::clamp<std::size_t>(thick / team.workers, 1, rounds);
  }
  // The best balance between submitting tasks and waiting for them.
  const auto worthwhile = static_cast<std::size_t>(std::sqrt(seconds / tuning::cpu_task));
  if (worthwhile < team.workers && !may_be_costly) return std::max<std::size_t>(std::bit_floor(worthwhile), 1);
  return team.workers == 1 ? 1 : rounds * team.workers;
}

std::size_t Estimates::task_count(const TeamModel& team, std::size_t first, std::size_t last) const {
  if (team.is_cpu()) return cpu_tasks(team, last - first);
  return device_tasks(team, last - first, transfers(team, first, last, Horizon::LongRun));
}

std::size_t Estimates::own_cores(const TeamModel& cpus) const {
  return std::max<std::size_t>(cpus.workers / std::max<std::size_t>(situation_->jobs, 1), 1);
}

bool Estimates::is_unpredictable(const TeamModel& cpus) const {
  return !workload_->known_cheap && (cpus.curve.empty() || situation_->may_be_costly);
}

std::size_t Estimates::shared_pieces() const {
  const double seconds = core_seconds_per_element_ * real(workload_->elements);
  if (situation_->jobs == 0 || situation_->data_is_busy || workload_->two_passes ||
      seconds <= tuning::longest_direct_call)
    return 1;
  return static_cast<std::size_t>(std::min({seconds / tuning::shared_piece, real(workload_->elements), 256.0}));
}

bool Estimates::runs_directly(const TeamModel& cpus) const {
  if (!situation_->may_run_directly) return false;
  const double seconds = core_seconds_per_element_ * real(workload_->elements);
  // A job that is wrong about its call holds up no other.
  if (!cpus.curve.empty() && (shared_pieces() > 1 || (situation_->jobs > 1 && own_cores(cpus) == 1)))
    return seconds <=
           tuning::longest_direct_call_in_a_farm * std::max(real(situation_->jobs) / real(cpus.workers), 1.0);
  if (is_unpredictable(cpus)) return false;
  // Each change of thread slows a few calls, while their data moves between caches.
  return seconds <= tuning::longest_direct_call * (situation_->ran_directly ? 2 : 1) &&
         (cpus.curve.empty() ||
          seconds * cpus.curve.spread(real(workload_->elements)).slowest <= tuning::worst_direct_call);
}

} // namespace asterism::detail
