#include "src/execute/pieces.hpp"
#include "src/execute/running_batch.hpp"
#include "src/plan/fusion_report.hpp"
#include "src/plan/meter.hpp"
#include "src/plan/obstacles.hpp"
#include "src/trace/recorder.hpp"

#include <asterism/error.hpp>

#include <set>

namespace asterism::detail {
namespace {

// With the device to itself.
double seconds_of_launches(Backend& backend, const auto& launch) {
  backend.wait_for_kernels();
  const RunningBatch::Clock::time_point began = RunningBatch::Clock::now();
  launch();
  backend.wait_for_kernels();
  return std::chrono::duration<double>(RunningBatch::Clock::now() - began).count();
}

// A struct may take several stores, and OpenCL copies a total as it likes.
bool is_stored_at_once(const Recipe& recipe, const Team& device) {
  return device.kind == Device::Cuda && recipe.result.is_number() && recipe.result.bytes <= sizeof(std::uint64_t);
}

} // namespace

void RunningBatch::launch(DeviceBuffers& buffers) noexcept {
  Backend& backend = backend_of(schedule().team->kind);
  failures_.begin(ops_, schedule(), *hold_, containers_);
  launch_time_ = Clock::now();
  has_a_mark_ = false;
  last_total_ = {};
  fused_.clear();
  backend.begin_batch();
  launch_calls(buffers);
  try {
    if (buffers.restore()) last_total_ = {};
  } catch (...) {
    fail_on_device(std::current_exception());
  }
  try {
    backend.end_batch();
    backend.mark();
    has_a_mark_ = true;
  } catch (...) {
    fail_on_device(std::current_exception());
  }
}

void RunningBatch::launch_calls(DeviceBuffers& buffers) {
  auto timed = scheduled_.timed.begin();
  std::span<const KernelSchedule::Group> groups;
  if (schedule().kernels) groups = schedule().kernels->groups;
  for (std::size_t call = 0, end = 0; call < ops_.size(); call = end) {
    if (!groups.empty() && groups.front().end_call() <= call) groups = groups.subspan(1);
    const std::size_t next_timed = timed != scheduled_.timed.end() ? timed->call : ops_.size();
    const bool fuses = !groups.empty() && groups.front().first_call == call &&
                       groups.front().end_call() <= next_timed && can_fuse(groups.front(), buffers);
    end = fuses ? groups.front().end_call() : call + 1;
    try {
      if (call == next_timed) launch_timed(*timed++, buffers);
      else if (!fuses) launch_alone(call, buffers);
      else if (groups.front().kernel->state() == FusedKernel::State::OnTrial) launch_on_trial(groups.front(), buffers);
      else launch_fused(groups.front(), buffers);
    } catch (...) {
      for (std::size_t lost = backend_of(schedule().team->kind).holds_launches_back() ? 0 : call; lost < end; ++lost)
        failures_.fail(lost, std::current_exception());
    }
  }
}

void RunningBatch::launch_alone(std::size_t call, const DeviceBuffers& buffers) {
  address_on_device(call, buffers);
  launch_addressed(call, schedule().profiles[schedule().calls[call].profile].kernel, nullptr);
}

void RunningBatch::address_on_device(std::size_t call, const DeviceBuffers& buffers) {
  locations_.assign(data_of(call).size(), {});
  ops_[call].address_arguments(data_of(call), locations_, [&](std::size_t operand) {
    return buffers.current(containers_[schedule().calls[call].containers[operand]].index_in_hold);
  });
}

void RunningBatch::launch_addressed(std::size_t call, const Kernel& kernel, const portable::FusedLaunch* fused) {
  if (failures_.has_failed(call)) return;
  const Op& op = ops_[call];
  const Team& device = *schedule().team;
  const Pass pass = op.signature->last_pass();
  if (op.signature->placement.workload.folds) op.body->expect_pieces(1);
  const std::array<std::size_t, 2> all{0, op.signature->placement.workload.elements};
  // It then has no kernel, and so no total.
  if (op.signature->geometry.places.has_no_position(all[0], all[1])) return;
  void* const total =
      pass == Pass::Fold ? totals_.emplace_back(call, backend_of(device.kind).borrow_total()).memory.get() : nullptr;
  // Other totals, from earlier kernels, might still be on their way.
  if (total != nullptr && totals_.size() == 1 && call + 1 == ops_.size() &&
      is_stored_at_once(*op.signature->call.recipe, device))
    last_total_ = WatchedTotal(total);
  launch_on_device({op, pass, all, 0, 1, data_of(call)}, device, kernel, locations_, total, fused);
}

void RunningBatch::launch_timed(const TimedCall& timed, const DeviceBuffers& buffers) {
  const Team& device = *schedule().team;
  const Signature& signature = *ops_[timed.call].signature;
  const Sample sample{real(signature.placement.workload.elements), seconds_of_launches(backend_of(device.kind), [&] {
                        address_on_device(timed.call, buffers);
                        launch_addressed(timed.call, timed.kernel, nullptr);
                      })};
  const bool is_spoilt =
      signature.instance->take_first_turn(device.node, signature.last_pass()) || failures_.has_failed(timed.call);
  if (record_pick(signature, device, timed.kernel, is_spoilt ? Sample{} : sample))
    record_sample(signature, device, schedule().profiles[schedule().calls[timed.call].profile].expected, sample);
}

// A kernel cannot leave out the calls that have failed.
bool RunningBatch::can_fuse(const KernelSchedule::Group& group, DeviceBuffers& buffers) const {
  const FusedKernel::State state = group.kernel->state();
  if ((state != FusedKernel::State::OnTrial && state != FusedKernel::State::Faster) || failures_.has_any())
    return false;
  const bool has_room = std::ranges::all_of(group.buffers, [&](const KernelGroup::Buffer& buffer) {
    return !buffer.is_second || buffers.reserve_second(containers_[buffer.container].index_in_hold);
  });
  if (!has_room) ops_[group.end_call() - 1].signature->account->note_no_fusion(obstacle::no_room);
  return has_room;
}

void RunningBatch::launch_fused(const KernelSchedule::Group& group, DeviceBuffers& buffers) {
  members_.clear();
  for (std::size_t call = group.first_call; call < group.end_call(); ++call) {
    address_on_device(call, buffers);
    members_.push_back({ops_[call].signature->call, *ops_[call].body, data_of(call).data()});
  }
  locations_.clear();
  for (const KernelGroup::Buffer& buffer : group.buffers) {
    const std::size_t container = containers_[buffer.container].index_in_hold;
    locations_.push_back(
        (buffer.is_second ? buffers.other(container) : buffers.current(container)).after(buffer.first_byte));
  }
  const portable::FusedLaunch fused{group.kernel->recipe().grid, members_};
  launch_addressed(group.end_call() - 1, group.kernel->kernel(), &fused);
  for (const KernelGroup::Buffer& buffer : group.buffers)
    if (buffer.is_second) buffers.change_roles(containers_[buffer.container].index_in_hold);
  fused_.push_back(&group);
}

void RunningBatch::launch_on_trial(const KernelSchedule::Group& group, DeviceBuffers& buffers) {
  group.kernel->record_trial(seconds_of_launches(backend_of(schedule().team->kind), [&] {
    if (group.kernel->is_next_trial_fused()) return launch_fused(group, buffers);
    for (std::size_t call = group.first_call; call < group.end_call(); ++call) launch_alone(call, buffers);
  }));
}

void RunningBatch::fail_on_device(const std::exception_ptr& exception) {
  std::exception_ptr named = exception;
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    std::set<std::string> names;
    for (const Op& op : ops_) names.insert(op.signature->account->name());
    std::string calls;
    for (const std::string& name : names) calls += (calls.empty() ? "" : ", ") + name;
    named = std::make_exception_ptr(Error((names.size() > 1 ? "one of " : "") + calls + ": " + error.what()));
  } catch (...) { // NOLINT(bugprone-empty-catch): it is passed on as it is
  }
  for (std::size_t call = 0; call < ops_.size(); ++call) failures_.fail(call, named);
}

void RunningBatch::finish_on_device(Clock::time_point previous_end, Clock::time_point now) {
  for (const Total& total : totals_) {
    try {
      if (!failures_.has_failed(total.call)) ops_[total.call].body->take_total(0, total.memory.get());
    } catch (...) {
      failures_.fail(total.call, std::current_exception());
    }
  }
  totals_.clear();

  account_for_device(std::min(std::max(previous_end, launch_time_), now), now);
  failures_.end();
  // Once it has counted down, its queue may clear this.
  std::shared_ptr(ended_)->count_down();
}

// The device's time for the batch is divided among the calls as the models expect it to be.
void RunningBatch::account_for_device(Clock::time_point start, Clock::time_point end) const {
  add_to_loads(start, end);
  const std::vector<BatchSchedule::Profile>& profiles = schedule().profiles;
  double expected = 0;
  for (const BatchSchedule::Profile& profile : profiles) expected += profile.seconds * real(profile.calls);
  const auto scaled = (end - start) / expected;
  RecycledVector<std::size_t> fused_calls(profiles.size());
  RecycledVector<std::size_t> specialised_calls(profiles.size());
  for (const KernelSchedule::Group* group : fused_)
    for (std::size_t call = group->first_call; call < group->end_call(); ++call)
      ++(group->calls > 1 ? fused_calls : specialised_calls)[schedule().calls[call].profile];
  for (std::size_t index = 0; index < profiles.size(); ++index) {
    const BatchSchedule::Profile& profile = profiles[index];
    add_to_report(profile, profile.calls,
                  std::chrono::duration<double>(scaled * profile.seconds * real(profile.calls)).count());
    Account& account = *ops_[profile.first_call].signature->account;
    if (fused_calls[index] > 0) account.add_fused_calls(fused_calls[index]);
    if (specialised_calls[index] > 0) account.add_specialised_calls(specialised_calls[index]);
  }
  auto group = fused_.begin();
  Clock::time_point reached = start;
  for (std::size_t call = 0; trace::is_on() && call < ops_.size();) {
    const bool is_fused = group != fused_.end() && (*group)->first_call == call;
    const std::span members = ops().subspan(call, is_fused ? (*group++)->calls : 1);
    const Clock::time_point bar_start = reached;
    for (const std::size_t last = call + members.size(); call < last; ++call)
      reached += std::chrono::duration_cast<Clock::duration>(scaled * profiles[schedule().calls[call].profile].seconds);
    trace::add_task(members.size() > 1 ? name_of_fused(members) : members.front().signature->account->name(), bar_start,
                    reached);
  }
}

} // namespace asterism::detail
