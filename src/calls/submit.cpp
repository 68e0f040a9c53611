// The one path of every call: check, place, cut, arrange the tiles, submit the tasks.
#include "src/calls/submit.hpp"

#include "src/calls/copy.hpp"
#include "src/calls/instance.hpp"
#include "src/calls/placement.hpp"
#include "src/calls/task.hpp"
#include "src/runtime/lifetime.hpp"

#include <asterism/detail/testing.hpp>
#include <asterism/error.hpp>

#include <bit>
#include <cstring>

namespace asterism::detail {
namespace {

constinit thread_local ForcedCut forced_cut;

// Needs the submission mutex.
void check_views(const Call& call) {
  const auto check = [&](const Argument& argument, HostAccess access, const auto& label) {
    if (argument.storage && argument.storage->blocks_this_thread(access))
      refuse(call, label() + " has a host view open on this thread; close it before the call");
  };
  check(call.output, HostAccess::Write, [] { return std::string("the output"); });
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    check(call.arguments[index], HostAccess::Read,
          [&] { return call.recipe->pattern == Pattern::Copy ? "the container" : argument_label(call, index); });
}

// An argument that reads the output at other positions than its own gets a copy, which is returned still unfilled.
std::shared_ptr<Storage> separate_from_output(Call& call) {
  const std::shared_ptr<Storage>& output = call.output.storage;
  std::shared_ptr<Storage> copy;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    if (!output || call.arguments[index].storage != output ||
        call.recipe->arguments[index].kind == ArgumentKind::Element)
      continue;
    if (!copy) copy = std::make_shared<Storage>(output->elements(), output->element_bytes());
    call.arguments[index].storage = copy;
  }
  return copy;
}

// This is done here, so that a failed build throws before anything is written and no model sees the time it takes.
void build_for_opencl(const Call& call, const Grid& grid, Instance& instance, const Machine& machine) {
  try {
    opencl::build(instance.opencl_program(), grid, machine.workers[Device::OpenCl].ids);
  } catch (const Error& error) {
    refuse(call, error.what());
  }
}

// Only for a container that a read view of this thread keeps current on the host.
std::shared_ptr<Storage> copy_from_host(const Storage& viewed) {
  auto copy = std::make_shared<Storage>(viewed.elements(), viewed.element_bytes());
  std::memcpy(copy->host_data(), viewed.host_data(), viewed.bytes());
  return copy;
}

void arrange_tiles(Operands& operands, const Placement& placement, const Cut& cut) {
  for (Operand& operand : operands.all()) {
    const TilingRequest request =
        operands.tiling_for(operand, cut, placement.workforce.devices > 0, placement.streaming);
    // New tiles would wait for the views, which a call that only reads must not.
    const bool is_viewed = !operand.written && !operand.storage->views().empty();
    const bool keeps_tiles = is_viewed && !operand.storage->tiling().must_change_for(request);
    if (is_viewed && !keeps_tiles && operand.storage->blocks_this_thread(HostAccess::Write))
      operand.storage = copy_from_host(*operand.storage);
    Storage& storage = *operand.storage;
    storage.may_be_on_a_device |= placement.workforce.devices > 0;
    storage.queue_behind_views(operand.written || !keeps_tiles ? HostAccess::Write : HostAccess::Read,
                               &Storage::View::holds_back_a_call);
    if (!keeps_tiles) storage.tiling().arrange(request);
  }
}

KindMask kinds_for_piece(KindMask kinds, std::size_t turn) {
  if (!forced_cut.deal_to_kinds) return kinds;
  for (turn %= static_cast<std::size_t>(std::popcount(kinds)); turn > 0; --turn) kinds &= kinds - 1;
  return KindMask{1} << std::countr_zero(kinds);
}

// The placement has made sure that a worker exists, which is the only reason for StarPU to refuse a task.
void submit_task(starpu_task* task) { [[maybe_unused]] const int status = starpu_task_submit(task); }

void submit_tasks(const std::shared_ptr<RunningCall>& running, const Operands& operands, KindMask kinds,
                  const Cut& cut) {
  const Pattern pattern = running->call.recipe->pattern;
  const std::size_t pieces = cut.size() - 1;
  const std::size_t folds = pattern == Pattern::Reduce ? pieces : pattern == Pattern::Scan ? pieces - 1 : 0;
  const std::size_t writes = pattern == Pattern::Reduce ? 0 : pieces;
  running->tasks_left = folds + writes;
  running->ticket = begin_call(folds + writes);
  const auto make = [&](Pass pass, std::size_t index) {
    starpu_task* const task = Task::make(running, operands, pass, cut, index);
    task->where = static_cast<std::int32_t>(kinds_for_piece(kinds, running->ticket.number + index));
    return task;
  };
  // It is submitted last, so that it cannot end and vanish while tasks are still being tied to it.
  starpu_task* carry_step = folds > 0 && writes > 0 ? Task::make_carry_step(running) : nullptr;
  for (std::size_t index = 0; index < folds; ++index) {
    starpu_task* task = make(Pass::Fold, index);
    if (carry_step != nullptr) starpu_task_declare_deps_array(carry_step, 1, &task);
    submit_task(task);
  }
  for (std::size_t index = 0; index < writes; ++index) {
    starpu_task* const task = make(Pass::Write, index);
    if (carry_step != nullptr && index > 0) starpu_task_declare_deps_array(task, 1, &carry_step);
    submit_task(task);
  }
  if (carry_step != nullptr) submit_task(carry_step);
}

cpu::Traffic traffic_of(const Operands& operands, const Machine& machine) {
  if (operands.of_output() == Operands::none) return cpu::Traffic::Cached;
  const Operand& output = operands.all()[operands.of_output()];
  if (output.storage->bytes() < machine.cache_bytes / 2 && !forced_cut.past_the_cache) return cpu::Traffic::Cached;
  return output.read ? cpu::Traffic::Prefetched : cpu::Traffic::Streamed;
}

void share_with_tasks(RunningCall& running, const Operands& operands) {
  running.work_per_element = operands.workload().work_per_element;
  running.output_operand = operands.of_output();
  running.argument_operands = operands.of_arguments();
  for (const Operand& operand : operands.all()) running.acknowledged.push_back(operand.storage->acknowledged);
  running.call.output.storage.reset();
  for (Argument& argument : running.call.arguments) argument.storage.reset();
}

} // namespace

void force_cut(const ForcedCut& cut) { forced_cut = cut; }

void submit(Call call) {
  const KindMask wanted = call.options.device ? mask_of(*call.options.device) : ~KindMask{0};
  submit(std::move(call), wanted);
}

void submit(Call call, KindMask wanted) {
  const Geometry geometry = check_call(call);
  const Machine& machine = running_machine();
  if (open_views > 0) {
    const std::lock_guard lock(submission_mutex());
    check_views(call);
  }
  const std::shared_ptr<Storage> output = call.output.storage;
  const std::shared_ptr<Storage> copy_of_output = separate_from_output(call);
  Operands operands(call, geometry);
  const Placement placement = place(call, operands, machine, wanted);
  Instance& instance = Instance::of(*call.recipe);
  if ((placement.kinds & mask_of(Device::OpenCl)) != 0) build_for_opencl(call, geometry.grid, instance, machine);
  Account& account =
      account_named(call.options.name.empty() ? call.skeleton + instance.function_names() : call.options.name);
  account.add_call(placement.left_out);
  if (placement.workload.elements == 0) return;

  if (copy_of_output) submit_copy(copy_of_output, output, geometry.shape, placement.kinds);
  const Cut cut = forced_cut.elements_per_task != 0 ? cut_evenly(placement.workload, forced_cut.elements_per_task)
                                                    : plan(placement.workload, placement.workforce);
  call.body->expect_pieces(cut.size() - 1);
  const bool waits = call.waits;
  const auto running = std::make_shared<RunningCall>();
  running->call = std::move(call);
  running->grid = geometry.grid;
  running->instance = &instance;
  running->account = &account;
  running->traffic = traffic_of(operands, machine);
  hold_back_calls();
  {
    const std::lock_guard lock(submission_mutex());
    // Another thread's write may have come between.
    if (open_views > 0) check_views(running->call);
    share_with_tasks(*running, operands);
    arrange_tiles(operands, placement, cut);
    submit_tasks(running, operands, placement.kinds, cut);
  }
  if (output) output->written_by = placement.kinds;
  if (!waits) return;
  running->ticket.ended->wait(machine.has_free_core);
  if (const std::shared_ptr<Failure> failure = running->failure()) {
    if (output) output->acknowledged = running->ticket.number;
    rethrow(failure);
  }
}

} // namespace asterism::detail
