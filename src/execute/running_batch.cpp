// What is the same on every team. The rest is in batch_on_cpus.cpp and batch_on_device.cpp.
#include "src/execute/running_batch.hpp"

#include "schedulers/cores.hpp"
#include "src/execute/helping_caller.hpp"
#include "src/plan/backlog.hpp"
#include "src/runtime/affinity.hpp"

namespace asterism::detail {

void RunningBatch::start(Batch& batch, ScheduledBatch scheduled, const void* owner) {
  HelpingCaller::note_batch();
  scheduled_ = std::move(scheduled);
  ended_ = make_recycled<Countdown>(1);
  const Op& first = batch.ops.front();
  owner_ = first.is_for_workers ? nullptr : owner;
  for (const Op& op : batch.ops)
    if (op.result != nullptr) op.result->ended = ended_;
  if (first.id.job != 0 && schedule().team->kind != Device::Cpu)
    backlog().add(first.id.job, ended_, schedule().team->node, schedule().seconds);
  // One call that one team must run leaves nothing to decide with its timings.
  if (schedule().is_guessed && (batch.ops.size() > 1 || first.signature->by_positions))
    for (const BatchSchedule::Profile& profile : schedule().profiles)
      batch.ops[profile.first_call].signature->instance->set_awaited(ended_);
  // Not under a hold's mutex: the end of a temporary that the batch does without closes that temporary's hold.
  for (Op& op : batch.ops) op.containers.clear();
  if (DataHold::enter(batch, *this)) start_on_cpus(true);
  for (const std::shared_ptr<Storage>& storage : batch.containers) storage->note_call(ended_, false);
  // Linux often wakes a thread on the core of its waker. A program that went on making calls there would keep a GPU's
  // worker from launching them, for milliseconds.
  if (!cores::are_rationed()) leave_core(schedule().team->core);
}

void RunningBatch::take(const Batch& batch, std::shared_ptr<DataHold> hold) {
  hold_ = std::move(hold);
  containers_.clear();
  for (const std::shared_ptr<Storage>& storage : batch.containers)
    containers_.push_back({storage->index_in_hold, storage->acknowledged});
  first_data_.assign(1, 0);
  for (Op& op : batch.ops) {
    first_data_.push_back(first_data_.back() + op.signature->call.arguments.size());
    ops_.push_back(std::move(op));
  }
  data_.resize(first_data_.back());
  if (schedule().team->kind != Device::Cpu) return;
  for (std::size_t call = 0; call < ops_.size(); ++call) {
    const Op& op = ops_[call];
    const BatchCall& scheduled = schedule().calls[call];
    op.address_arguments(data_of(call), {}, [&](std::size_t operand) {
      const std::byte* const data = batch.containers[scheduled.containers[operand]]->host_data();
      return Location{reinterpret_cast<std::uintptr_t>(data)};
    });
    if (op.signature->has_totals())
      op.body->expect_pieces(schedule().lanes->splits[scheduled.profile].pieces.size() - 1);
  }
}

void RunningBatch::clear() {
  ops_.clear();
  ended_ = nullptr;
  hold_ = nullptr;
}

void RunningBatch::add_to_loads(Clock::time_point start, Clock::time_point end) const {
  for (const Op& op : ops_)
    if (op.load) op.load->add(start, end);
}

void RunningBatch::add_to_report(const BatchSchedule::Profile& profile, std::size_t tasks, double seconds) const {
  const Signature& signature = *ops_[profile.first_call].signature;
  const Operands& cut = signature.by_positions ? *signature.by_positions : signature.operands;
  signature.account->add_tasks(schedule().team->kind, tasks, profile.calls * cut.workload().elements, seconds);
  if (profile.calls_in_place > 0) signature.account->add_calls_in_place(profile.calls_in_place);
}

} // namespace asterism::detail
