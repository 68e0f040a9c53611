#include "src/plan/batch_schedule.hpp"

#include "schedulers/policy.hpp"
#include "schedulers/tuning.hpp"
#include "src/plan/call_costs.hpp"
#include "src/plan/forecast.hpp"
#include "src/plan/fusion_report.hpp"
#include "src/plan/meter.hpp"
#include "src/plan/team_choice.hpp"

#include <list>

namespace asterism::detail {
namespace {

using Access = BatchSchedule::Access;

// A median needs three, and a kernel's first run does not count.
constexpr std::size_t first_timings = 4;
constexpr std::chrono::milliseconds between_timings{200};
// A call that is timed is not fused.
constexpr double fused_steps_between_timings = 50;

std::chrono::duration<double> time_between_timings(const BatchSchedule& schedule) {
  if (!schedule.kernels || schedule.kernels->groups.empty()) return between_timings;
  std::chrono::duration<double> step{};
  for (const BatchSchedule::Profile& profile : schedule.profiles)
    step += std::chrono::duration<double>(profile.seconds);
  return std::max<std::chrono::duration<double>>(between_timings, fused_steps_between_timings * step);
}

void add_access(std::size_t call, const Signature& signature, const Operand& operand, Access& access) {
  const bool is_first = access.room_bytes == 0;
  const ByteRange reach = signature.operands.reach_of(operand, 0, signature.placement.workload.elements);
  const bool is_cut_around = reach.size() > 0 && (operand.is_spread || operand.bytes >= least_bytes_to_cut_around);
  const ByteRange bytes = is_cut_around ? reach : ByteRange{0, operand.bytes};
  // A later call that reaches further may read what the first has not written.
  access.read |= (call == access.first_call && operand.read) ||
                 (is_first ? bytes != reach : hull_of(access.bytes, bytes) != access.bytes);
  access.bytes = is_first ? bytes : hull_of(access.bytes, bytes);
  access.room_bytes = std::max(access.room_bytes, operand.room_bytes);
  access.written |= operand.written;
  access.is_written_last = operand.written || (call == access.last_call && access.is_written_last);
  access.last_call = call;
}

// All that is the same on every team.
void list_calls(const Batch& batch, BatchSchedule& schedule) {
  std::map<const Signature*, std::size_t> profiles;
  schedule.calls.reserve(batch.ops.size());
  for (const Op& op : batch.ops) {
    const auto [entry, is_new] = profiles.try_emplace(op.signature.get(), profiles.size());
    if (is_new) schedule.profiles.push_back({schedule.calls.size()});
    ++schedule.profiles[entry->second].calls;
    const std::size_t number = schedule.calls.size();
    if (batch.is_in_place(number)) ++schedule.profiles[entry->second].calls_in_place;
    if (batch.is_in_place(number + 1)) ++schedule.profiles[entry->second].calls_in_place;
    BatchCall call{entry->second, {}};
    for (std::size_t operand = 0; operand < op.containers.size(); ++operand) {
      const std::size_t index = call.containers.emplace_back(batch.container_of(number, operand)->index_in_batch);
      if (index == schedule.accesses.size()) schedule.accesses.push_back({{}, number});
      add_access(number, *op.signature, op.signature->operands.all()[operand], schedule.accesses[index]);
    }
    schedule.calls.push_back(std::move(call));
  }
}

CallProfile profile_of(const Signature& signature, const Situation& models) {
  const Operands& cut = signature.by_positions ? *signature.by_positions : signature.operands;
  CallProfile profile{cut.workload(), {}, call_costs(signature, models)};
  profile.is_new = std::ranges::all_of(
      models.teams, [](const TeamModel& team) { return team.curve.empty() || team.curve.is_predicted(); });
  profile.folds_to_output = signature.by_positions.has_value();
  for (std::size_t index = 0; index < cut.all().size(); ++index) {
    const Operands* const operands = cut.all()[index].written ? &signature.operands : &cut;
    const Operand* const operand = &operands->all()[index];
    profile.uses.push_back(
        {operand->read, operand->written,
         [operands, operand](std::size_t first, std::size_t last) { return operands->reach_of(*operand, first, last); },
         operands->stride_of(*operand)});
  }
  return profile;
}

class BatchPlanner {
public:
  BatchPlanner(const Batch& batch, BatchTeam allowed)
      : batch_(batch), first_(*batch.ops.front().signature), schedule_(std::make_shared<BatchSchedule>()) {
    list_calls(batch, *schedule_);
    for (std::size_t team = 0; team < first_.placement.teams.size(); ++team)
      if (first_.placement.teams[team]->kind == Device::Cpu || (allowed != BatchTeam::Cpus && fits(team)))
        teams_.push_back(team);
  }

  [[nodiscard]] bool has_a_team() const { return !teams_.empty(); }

  BatchDecision decide(bool may_decline, const BatchSchedule* earlier) {
    describe();
    const TeamChoice choice = choose_team(situation_, may_decline && first_.context.least_lanes == 0);
    if (teams_.size() > 1)
      for (const std::shared_ptr<Storage>& storage : batch_.containers) storage->residency().debt = choice.debt;
    if (!choice.team) report_fusion(batch_, *schedule_);
    if (!choice.team) return {nullptr, std::min(choice.uses, tuning::uses_of_a_tentative_schedule)};
    const bool is_firm = fill_in(*choice.team);
    schedule_->seconds = choice.seconds;
    if (schedule_->team->kind == Device::Cpu) {
      const std::vector<std::size_t> parts = parts_of_profiles(situation_);
      const bool is_as_before = earlier != nullptr && earlier->lanes && earlier->lanes->wanted_parts == parts;
      schedule_->lanes =
          is_as_before ? earlier->lanes : std::make_shared<LaneSchedule>(schedule_lanes(situation_, parts));
    } else if (batch_.ops.size() > 1) {
      const bool is_as_before = earlier != nullptr && earlier->team == schedule_->team;
      schedule_->kernels =
          is_as_before ? earlier->kernels : std::make_shared<KernelSchedule>(schedule_kernels(batch_, *schedule_));
    }
    if (earlier == nullptr || earlier->lanes != schedule_->lanes || earlier->kernels != schedule_->kernels)
      report_fusion(batch_, *schedule_);
    const std::size_t most_uses = is_firm ? SIZE_MAX : schedule_->is_guessed ? 1 : tuning::uses_of_a_tentative_schedule;
    return {schedule_, std::min(choice.uses, most_uses)};
  }

private:
  [[nodiscard]] bool fits(std::size_t team) const {
    std::size_t bytes = 0;
    for (const Access& access : schedule_->accesses) bytes += access.room_bytes;
    return bytes <= first_.machine->workers[first_.placement.teams[team]->kind].usable_bytes;
  }

  [[nodiscard]] const Signature& signature_of(const BatchSchedule::Profile& profile) const {
    return *batch_.ops[profile.first_call].signature;
  }

  void describe() {
    for (const BatchSchedule::Profile& profile : schedule_->profiles) {
      const Situation& models = models_.emplace_back(forecast(signature_of(profile), batch_.ops.front().id.job));
      CallProfile& described = situation_.profiles.emplace_back(profile_of(signature_of(profile), models));
      for (std::size_t index = 0; index < teams_.size(); ++index)
        described.seconds[index] = described.seconds[teams_[index]];
      described.seconds.resize(teams_.size());
    }
    for (const std::size_t team : teams_) {
      situation_.teams.push_back(models_.front().teams[team]);
      situation_.is_gpu.push_back(first_.placement.teams[team]->is_gpu);
    }
    for (std::size_t index = 0; index < batch_.containers.size(); ++index) {
      Storage& storage = *batch_.containers[index];
      const Access& access = schedule_->accesses[index];
      const Residency& part = parts_.emplace_back(storage.residency().part(access.bytes.first, access.bytes.last));
      situation_.data.push_back({&part, access.read, access.written, false, storage.host().is_pinned()});
    }
    situation_.calls = schedule_->calls;
    situation_.jobs = models_.front().jobs;
    situation_.policy_is_ours = policy::is_active();
    situation_.least_lanes = std::max<std::size_t>(first_.context.least_lanes, 1);
    situation_.may_fuse = first_.machine->may_fuse;
    situation_.is_ranks_share = first_.context.is_ranks_share;
    const std::size_t forced = first_.context.core_cache_bytes;
    situation_.core_cache_bytes = forced > 0 ? forced : first_.machine->core_cache_bytes;
    if (forced == 0)
      situation_.cached_bytes =
          tuning::cache_fills_before_bands * situation_.core_cache_bytes * situation_.teams.back().workers;
  }

  // Returns whether the team's models are firm.
  bool fill_in(std::size_t chosen) {
    const Team& team = *(schedule_->team = first_.placement.teams[teams_[chosen]]);
    bool is_firm = true;
    for (std::size_t index = 0; index < schedule_->profiles.size(); ++index) {
      BatchSchedule::Profile& profile = schedule_->profiles[index];
      const Signature& signature = signature_of(profile);
      profile.seconds = situation_.profiles[index].seconds[chosen];
      profile.expected = std::move(models_[index].teams[teams_[chosen]].curve);
      profile.kernel = pick_kernel(signature, team, Trials::None);
      const bool is_guessed = profile.expected.empty() || profile.expected.is_predicted();
      schedule_->is_guessed |= is_guessed;
      is_firm &= profile.expected.is_firm(real(signature.placement.workload.elements));
      if (!is_guessed) signature.seconds = profile.seconds / real(situation_.teams[chosen].workers);
    }
    return is_firm;
  }

  const Batch& batch_;
  const Signature& first_;
  std::shared_ptr<BatchSchedule> schedule_;
  std::vector<std::size_t> teams_; // those of the placement that are in the running
  std::vector<Situation> models_;  // of each profile
  std::list<Residency> parts_;
  BatchSituation situation_;
};

} // namespace

BatchDecision schedule_batch(const Batch& batch, BatchTeam allowed, const BatchSchedule* earlier) {
  BatchPlanner planner(batch, allowed);
  return planner.has_a_team() ? planner.decide(allowed == BatchTeam::AnyOrNone, earlier) : BatchDecision{};
}

std::vector<TimedCall> calls_to_time(const Batch& batch, const BatchSchedule& schedule) {
  const auto now = std::chrono::steady_clock::now();
  const Team& team = *schedule.team;
  const auto interval = time_between_timings(schedule);
  std::vector<TimedCall> timed;
  std::vector<bool> is_done(schedule.profiles.size());
  for (std::size_t call = 0; call < batch.ops.size(); ++call) {
    const std::size_t profile = schedule.calls[call].profile;
    if (is_done[profile]) continue;
    const Signature& signature = *batch.ops[call].signature;
    Signature::Timings& timings = signature.timings[signature.index_of(team)];
    const Kernel kernel = pick_kernel(signature, team, Trials::Allowed);
    const bool is_firm = schedule.profiles[profile].expected.is_firm(real(signature.placement.workload.elements));
    is_done[profile] =
        !kernel.pick.is_trial && (is_firm || timings.count >= first_timings) && now - timings.latest < interval;
    if (is_done[profile]) continue;
    if (kernel.pick.is_trial) start_trial(signature, team, kernel);
    timings = {timings.count + 1, now};
    timed.push_back({call, kernel});
  }
  return timed;
}

void note_batch(const Batch& batch, const BatchSchedule& schedule) {
  const Placement& placement = batch.ops.front().signature->placement;
  for (std::size_t index = 0; index < batch.containers.size(); ++index) {
    Storage& storage = *batch.containers[index];
    const Access& access = schedule.accesses[index];
    Residency& residency = storage.residency();
    const auto note = [&](bool writes) {
      if (placement.kinds == mask_of(Device::Cpu)) residency.note_host_use(writes);
      else residency.note_call(writes, placement.teams.size() == 1);
    };
    if (access.written != access.is_written_last) note(true);
    note(access.is_written_last);
    if (access.written) storage.written_by = mask_of(schedule.team->kind);
    if (access.written) residency.keep_on(mask_of_node(schedule.team->node), access.bytes.first, access.bytes.last);
    else residency.copy_to(schedule.team->node, access.bytes.first, access.bytes.last);
  }
}

} // namespace asterism::detail
