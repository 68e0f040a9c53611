#include "src/calls/direct_call.hpp"

#include "schedulers/tuning.hpp"
#include "src/farm/shared_loop.hpp"
#include "src/running.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/passing.hpp"
#include "src/trace/recorder.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

// Without a short wait, one call that became a task would make tasks of all that follow it closely.
constexpr std::chrono::microseconds longest_wait{20};

// No call can replace the tiles meanwhile without waiting for them, but it can replace the container's list of them.
void release(const Operand& operand) {
  for (const Tile* tile : operand.tiles) {
    note_passing(tile->handle);
    starpu_data_release(tile->handle);
  }
  --(operand.written ? operand.storage->direct_writes : operand.storage->direct_reads);
}

// A task knows how to pass an earlier failure on.
bool hold(Operand& operand) {
  Storage& storage = *operand.storage;
  if (!storage.try_to_hold(operand.written ? HostAccess::Write : HostAccess::Read)) return false;
  ++(operand.written ? storage.direct_writes : storage.direct_reads);
  operand.tiles.assign(storage.tiling().tiles().begin(), storage.tiling().tiles().end());
  for (const Tile* tile : operand.tiles) note_receiving(tile->handle);
  const auto has_failed = [&](const Tile* tile) { return tile->mark.counts_after(storage.acknowledged); };
  if (!operand.read || std::ranges::none_of(operand.tiles, has_failed)) return true;
  release(operand);
  return false;
}

std::shared_ptr<Failure> record_as_a_call(std::exception_ptr exception) {
  const CallTicket ticket = begin_call(0);
  std::shared_ptr<Failure> failure = record_failure(std::move(exception), ticket);
  end_call(ticket);
  return failure;
}

} // namespace

bool DirectCall::try_to_hold() {
  std::vector<Operand>& all = operands_->all();
  const auto refused = std::ranges::find_if_not(all, hold);
  if (refused != all.end()) std::for_each(all.begin(), refused, release);
  return refused == all.end();
}

bool DirectCall::hold_soon() {
  const auto deadline = Clock::now() + longest_wait;
  while (!try_to_hold()) {
    if (Clock::now() > deadline) return false;
    if (longest_spin().count() > 0) std::this_thread::yield();
  }
  return true;
}

double DirectCall::compute(const Cut& pieces, bool is_shared, const Account& account) const {
  std::vector<void*> data(call_->arguments.size());
  for (std::size_t index = 0; index < data.size(); ++index) {
    if (operands_->of_arguments()[index] == Operands::none) continue;
    const Storage& storage = *operands_->all()[operands_->of_arguments()[index]].storage;
    data[index] = storage.host_data() + call_->arguments[index].first * storage.element_bytes();
  }
  call_->body->expect_pieces(pieces.size() - 1);
  const auto run_piece = [&](std::size_t index) {
    const ActingWorker acting;
    const std::size_t first = operands_->places().position_at(pieces[index]);
    const std::size_t last = operands_->places().position_at(pieces[index + 1]);
    if (first < last)
      call_->body->run_on_cpu(has_output(*call_) ? Pass::Write : Pass::Fold,
                              {index, first, last, grid_, call_->arguments.data(), data.data(), call_->recipe->outputs,
                               cpu::Traffic::Cached});
  };
  if (is_shared)
    return run_shared(pieces.size() - 1, [&](std::size_t index) {
      const trace::OwnTask traced(account);
      run_piece(index);
    });
  const trace::OwnTask traced(account);
  const auto began = Clock::now();
  for (std::size_t index = 0; index + 1 < pieces.size(); ++index) run_piece(index);
  return std::chrono::duration<double>(Clock::now() - began).count();
}

std::optional<double> DirectCall::run(const Cut& pieces, bool is_shared, Account& account) {
  std::shared_ptr<Failure> failure;
  double seconds = 0;
  try {
    seconds = compute(pieces, is_shared, account);
  } catch (...) {
    failure = record_as_a_call(std::current_exception());
  }
  account.add_task(Device::Cpu, pieces.back(), seconds);
  for (const Operand& operand : operands_->all()) {
    for (Tile* tile : operand.tiles)
      if (operand.written) tile->mark = {failure, failure ? failure->call : 0};
    if (failure && call_->waits && operand.written) operand.storage->acknowledged = failure->call;
    release(operand);
  }
  if (failure && call_->waits) rethrow(failure);
  return failure ? std::nullopt : std::optional(seconds);
}

bool Shortcut::suits(const Call& call, const Operands& operands, KindMask wanted_kinds) const {
  const auto has_one_tile = [](const Operand& operand) {
    return operand.storage->tiling().tiles().size() == 1 && operand.storage->views().empty();
  };
  return (!is_shared || Job::current() != nullptr) && call.skeleton == skeleton && call.options.name == name &&
         !call.options.async && !call.options.split && call.options.team == team && wanted_kinds == wanted &&
         operands.workload() == workload && operands.depth() == depth &&
         std::ranges::all_of(operands.all(), has_one_tile);
}

bool take_shortcut(Instance& instance, Call& call, const Grid& grid, Operands& operands, KindMask wanted) {
  DirectCall direct(call, grid, operands);
  std::unique_lock lock(submission_mutex());
  // A copy, since another thread may replace it once the mutex is free.
  const std::shared_ptr<Shortcut> shortcut = instance.shortcut();
  if (!shortcut || shortcut->uses_left <= 0 || !shortcut->suits(call, operands, wanted) || !direct.try_to_hold())
    return false;
  --shortcut->uses_left;
  for (const Operand& operand : operands.all()) {
    Storage& storage = *operand.storage;
    if (shortcut->only_cpus_can) storage.residency().note_host_use(operand.written);
    else storage.residency().note_call(operand.written, false);
    if (!operand.written) continue;
    storage.residency().keep_on(mask_of_node(host_node), 0, operand.bytes);
    storage.written_by = mask_of(Device::Cpu);
  }
  lock.unlock();
  shortcut->account->add_call(shortcut->left_out);
  const double seconds = direct.run(shortcut->pieces, shortcut->is_shared, *shortcut->account).value_or(0);
  if (seconds <= 2 * tuning::longest_direct_call) return true;
  shortcut->uses_left = 0;
  instance.with_model([&](StoredModel& model) {
    model.costs().record({shortcut->cpus->hardware, false, shortcut->depth},
                         {static_cast<double>(shortcut->workload.elements), seconds});
  });
  return true;
}

} // namespace asterism::detail
