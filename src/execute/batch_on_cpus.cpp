#include "src/execute/batch_workers.hpp"
#include "src/execute/helping_caller.hpp"
#include "src/execute/host_hold.hpp"
#include "src/execute/pieces.hpp"
#include "src/execute/running_batch.hpp"
#include "src/plan/fusion_report.hpp"
#include "src/plan/meter.hpp"
#include "src/running.hpp"
#include "src/trace/recorder.hpp"

namespace asterism::detail {
namespace {

bool is_far_from(double expected, double measured) {
  constexpr double factor = 3;
  constexpr double noise = 50e-6;
  return std::max(expected, measured) > factor * std::min(expected, measured) + noise;
}

} // namespace

std::optional<RecycledVector<std::size_t>>
RunningBatch::lanes_to_hold_back(std::span<const DataHold::MessageUse> uses) const {
  const LaneSchedule& lanes = *schedule().lanes;
  if (!lanes.bytes) return std::nullopt;
  RecycledVector<std::size_t> behind;
  for (std::size_t lane = 0; lane < lanes.lanes; ++lane) {
    const auto conflicts = [&](const DataHold::MessageUse& use) {
      const auto found = std::ranges::find(containers_, use.index_in_hold, &BatchFailures::Container::index_in_hold);
      return found != containers_.end() &&
             lanes.bytes->conflicts(lane, static_cast<std::size_t>(found - containers_.begin()), use.bytes, use.writes);
    };
    if (std::ranges::any_of(uses, conflicts)) behind.push_back(lane);
  }
  if (behind.empty() || behind.size() == lanes.lanes) return std::nullopt;
  return behind;
}

void RunningBatch::start_on_cpus(bool is_at_once, std::span<const std::size_t> held_back_lanes) {
  launch_time_ = Clock::now();
  failures_.begin(ops_, schedule(), *hold_, containers_);
  const Op& last = ops_.back();
  first_lines_ = {ops_.data(),
                  ops_.front().body.get(),
                  static_cast<const void*>(data_.data()),
                  static_cast<const void*>(data_.data() + data_.size() / 2),
                  first_data_.data(),
                  &last,
                  last.body.get(),
                  &failures_};
  const bool has_a_thread = is_at_once && HelpingCaller::take(*this);
  lanes_.reset(*this, has_a_thread, held_back_lanes);
  if (!has_a_thread || schedule().lanes->lanes > 1) batch_workers().offer(*this, has_a_thread);
}

void RunningBatch::prefetch() const {
  for (const void* line : first_lines_) __builtin_prefetch(line);
}

void RunningBatch::run_pieces(std::size_t call, bool joins, std::span<const std::size_t> cut, std::size_t first,
                              std::size_t last, cpu::Traffic traffic) noexcept {
  if (failures_.has_failed(call)) return;
  const Op& op = ops_[call];
  const Signature& signature = *op.signature;
  const Pass pass = signature.by_positions && !joins ? Pass::Fold : signature.last_pass();
  const std::span data = data_of(call);
  try {
    run_on_cpu({op, pass, cut, first, last, data}, traffic);
  } catch (...) {
    failures_.fail(call, std::current_exception());
  }
}

void RunningBatch::run_part(const LaneSchedule::Step& step, std::size_t part) noexcept {
  const Signature& signature = *ops_[step.call].signature;
  const LaneSchedule::Split& split = schedule().lanes->splits[step.split];
  const ActingWorker acting;
  std::optional<trace::OwnTask> traced;
  if (!step.joins) traced.emplace(signature.account->name());
  run_pieces(step.call, step.joins, split.pieces, split.first_piece[part], split.first_piece[part + 1],
             signature.traffic);
}

void RunningBatch::run_bands(const LaneSchedule::Step& step, std::size_t part,
                             const std::function<void(std::size_t)>& charge) noexcept {
  const FusedCalls& group = schedule().lanes->fusion.groups[step.group];
  const ActingWorker acting;
  const std::string name =
      trace::is_on() ? name_of_fused(ops().subspan(group.first_call, group.members.size())) : std::string();
  const trace::OwnTask traced(name);
  group.sweep(step.phase, part, [&](std::size_t call, std::size_t first, std::size_t last) {
    const Signature& signature = *ops_[call].signature;
    const std::size_t profile = schedule().calls[call].profile;
    const bool is_shared = group.members[call - group.first_call].shares_its_output;
    if (signature.has_totals()) {
      const Cut& pieces = schedule().lanes->splits[profile].pieces;
      const auto ending_by = [&](std::size_t element) {
        return static_cast<std::size_t>(std::ranges::upper_bound(pieces, element) - pieces.begin()) - 1;
      };
      run_pieces(call, false, pieces, ending_by(first), ending_by(last), cpu::Traffic::Cached);
    } else {
      run_pieces(call, false, std::array{first, last}, 0, 1, is_shared ? cpu::Traffic::Cached : signature.traffic);
    }
    charge(profile);
  });
}

void RunningBatch::finish_on_cpus() {
  // A fast rank would otherwise seem as slow as those that it waits for.
  add_to_loads(launch_time_ + lanes_.time_stalled(), Clock::now());
  const std::vector<BatchSchedule::Profile>& profiles = schedule().profiles;
  for (std::size_t index = 0; index < profiles.size(); ++index) {
    const BatchSchedule::Profile& profile = profiles[index];
    const double seconds = lanes_.seconds_of(index);
    const LaneSchedule::Count& count = schedule().lanes->counts[index];
    add_to_report(profile, count.parts, seconds);
    if (count.fused_calls > 0) ops_[profile.first_call].signature->account->add_fused_calls(count.fused_calls);
    const bool is_unexpected = is_far_from(profile.seconds * real(profile.calls), seconds);
    if (failures_.has_any() || seconds <= 0 || !(scheduled_.feeds_the_models || is_unexpected)) continue;
    const Signature& signature = *ops_[profile.first_call].signature;
    record_sample(signature, *schedule().team, profile.expected,
                  {real(signature.placement.workload.elements), seconds / real(profile.calls)});
    if (is_unexpected) schedule().is_outdated = true;
  }
  failures_.end();
  batch_workers().withdraw(*this);
  // Once it has counted down, its queue may clear this.
  const std::shared_ptr<Countdown> ended = ended_;
  static_cast<HostHold&>(*hold_).go_on(); // NOLINT(cppcoreguidelines-pro-type-static-cast-downcast)
  ended->count_down();
}

} // namespace asterism::detail
