#include "src/plan/schedule_cache.hpp"

#include "schedulers/tuning.hpp"

namespace asterism::detail {
namespace {

// The cache starts afresh at this many, which bounds it in a program whose batches never recur.
constexpr std::size_t most_schedules = 512;
constexpr std::size_t most_scheduled_calls = 8192; // in all of them together
constexpr std::size_t uses_that_feed_the_models = 3;
// The planner of single calls counts on seeing most of them, unless it says that the plan is obvious.
constexpr std::size_t uses_of_an_obvious_plan = 32;

// Calls that were not timed count too toward the time after which other kernels are tried.
void credit_kernels(const Batch& batch, const BatchSchedule& schedule, std::size_t uses) {
  for (const BatchSchedule::Profile& profile : schedule.profiles)
    record_pick(*batch.ops[profile.first_call].signature, *schedule.team, profile.kernel,
                {0, real(uses * profile.calls) * profile.seconds});
}

// A fold must be cut as in a batch, or its rounding would depend on how the batches fall. A deposit needs one team.
// A rank's stencil is alone only because of its messages, and lanes even out costly rows better than a few tasks do.
bool needs_a_batch(const Op& op) {
  const Signature& signature = *op.signature;
  return op.directions == nullptr && signature.can_be_batched &&
         (signature.by_positions || (signature.is_ranks_stencil_on_cores() && !op.is_for_workers) ||
          (signature.placement.workload.shares_memory && signature.placement.teams.size() > 1) ||
          (signature.context.least_lanes > 0 && !op.is_for_workers));
}

} // namespace

Schedule ScheduleCache::schedule_for(const Batch& batch) {
  const Op& first = batch.ops.front();
  const auto found = first.directions == nullptr ? entries_.find(batch.key) : entries_.end();
  if (found != entries_.end() && can_serve(found->second)) return use(batch, found->second);
  if (batch.ops.size() > 1) return use(batch, renew(batch, BatchTeam::AnyOrNone));
  if (needs_a_batch(first))
    if (Entry& entry = renew(batch, BatchTeam::Any); entry.schedule) return use(batch, entry);

  CallSchedule alone = schedule_call(first);
  if (!alone.suits_a_batch) {
    const TeamModel& team = alone.situation.teams[alone.plan.team_of.empty() ? 0 : alone.plan.team_of.front()];
    if (!team.curve.empty())
      first.signature->seconds = team.curve.seconds(real(alone.situation.workload.elements)) / real(team.workers);
    note_plan(first, alone.plan);
    return alone;
  }
  // Describing the batch anew would take longer than such a call does.
  const bool is_kept = found != entries_.end() && found->second.schedule && !found->second.schedule->is_outdated &&
                       !found->second.schedule->is_guessed && found->second.uses < uses_of_an_obvious_plan;
  Entry& entry = is_kept ? found->second : renew(batch, BatchTeam::Cpus);
  const bool has_no_choice = alone.plan.is_obvious || alone.situation.teams.size() == 1;
  entry.uses_left = has_no_choice && !entry.schedule->is_guessed ? uses_of_an_obvious_plan : 1;
  return use(batch, entry);
}

bool ScheduleCache::can_serve(const Entry& entry) {
  return entry.uses_left > 0 && (!entry.schedule || !entry.schedule->is_outdated);
}

Schedule ScheduleCache::use(const Batch& batch, Entry& entry) {
  --entry.uses_left;
  ++entry.uses;
  if (!entry.schedule) return OneByOne{};
  ScheduledBatch scheduled{entry.schedule, entry.uses <= uses_that_feed_the_models};
  if (entry.uses == 1 && entry.schedule->team->kind != Device::Cpu)
    scheduled.timed = calls_to_time(batch, *entry.schedule);
  // A trial may change the kernels.
  if (std::ranges::any_of(scheduled.timed, [](const TimedCall& call) { return call.kernel.pick.is_trial; }))
    entry.uses_left = std::min(entry.uses_left, tuning::uses_of_a_tentative_schedule);
  if (entry.schedule->kernels) note_kernel_uses(batch, *entry.schedule);
  note_batch(batch, *entry.schedule);
  return scheduled;
}

ScheduleCache::Entry& ScheduleCache::renew(const Batch& batch, BatchTeam allowed) {
  if (!entries_.contains(batch.key)) {
    if (entries_.size() >= most_schedules || calls_ >= most_scheduled_calls) clear();
    calls_ += batch.ops.size();
  }
  Entry& entry = entries_[batch.key];
  if (entry.schedule) credit_kernels(batch, *entry.schedule, entry.uses);
  BatchDecision decision = schedule_batch(batch, allowed, entry.schedule.get());
  return entry = {std::move(decision.schedule), decision.uses};
}

} // namespace asterism::detail
