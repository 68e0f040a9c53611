#include "src/execute/batch_failures.hpp"

namespace asterism::detail {

void BatchFailures::begin(std::span<const Op> ops, const BatchSchedule& schedule, const DataHold& hold,
                          std::span<const Container> containers) {
  ops_ = ops;
  schedule_ = &schedule;
  hold_ = &hold;
  containers_ = containers;
  for (std::size_t index = 0; unseen_failures().has_had_any && index < containers.size(); ++index) {
    for (const TileUse& use : hold.tiles_of(containers[index].index_in_hold)) {
      if (!use.tile->mark.counts_after(containers[index].acknowledged)) continue;
      at_start_.resize(containers.size());
      at_start_[index] = use.tile->mark;
    }
  }
  if (!at_start_.empty()) pass_on();
}

void BatchFailures::fail(std::size_t call, std::exception_ptr exception) {
  const std::lock_guard lock(mutex_);
  if (has_any() && of_calls_[call]) return;
  own_.resize(ops_.size());
  own_[call] = record_failure(std::move(exception), ops_[call].id, ops_[call].signature->account->name());
  pass_on();
}

bool BatchFailures::find(std::size_t call) {
  const std::lock_guard lock(mutex_);
  return of_calls_[call] != nullptr;
}

std::vector<FailureMark> BatchFailures::pass_on() {
  at_start_.resize(containers_.size());
  own_.resize(ops_.size());
  of_calls_.assign(ops_.size(), nullptr);
  std::vector<FailureMark> marks = at_start_;
  for (std::size_t call = 0; call < ops_.size(); ++call) {
    const std::vector<Operand>& operands = ops_[call].signature->operands.all();
    const std::vector<std::size_t>& containers = schedule_->calls[call].containers;
    std::shared_ptr<Failure>& failure = of_calls_[call];
    for (std::size_t index = 0; index < operands.size() && !failure; ++index)
      if (operands[index].read) failure = marks[containers[index]].failure;
    if (!failure) failure = own_[call];
    for (std::size_t index = 0; index < operands.size(); ++index)
      if (operands[index].written) marks[containers[index]] = {failure, failure ? ops_[call].id.number : 0};
  }
  has_any_ = true;
  return marks;
}

void BatchFailures::end() {
  if (!unseen_failures().has_had_any) return;
  const std::vector<FailureMark> marks = has_any() ? pass_on() : std::vector<FailureMark>();
  for (std::size_t index = 0; index < containers_.size(); ++index)
    for (const TileUse& use : hold_->tiles_of(containers_[index].index_in_hold))
      if (schedule_->accesses[index].written) use.tile->mark = has_any() ? marks[index] : FailureMark{};
  for (std::size_t call = 0; call < of_calls_.size(); ++call) {
    if (own_[call] && own_[call] != of_calls_[call]) forget_failure(*own_[call]);
    if (of_calls_[call] != own_[call]) record_inheritance(of_calls_[call], ops_[call].id);
    if (ops_[call].result != nullptr) ops_[call].result->failure = of_calls_[call];
  }
  has_any_ = false;
  at_start_.clear();
  own_.clear();
  of_calls_.clear();
}

} // namespace asterism::detail
