#include "src/execute/task.hpp"

#include "src/execute/codelet.hpp"
#include "src/memory/starvation.hpp"
#include "src/trace/recorder.hpp"

#include <algorithm>
#include <utility>

namespace asterism::detail {
namespace {

double seconds_of(Task::Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

void make_carries(void* argument) {
  const std::unique_ptr<std::shared_ptr<RunningCall>> owner(static_cast<std::shared_ptr<RunningCall>*>(argument));
  RunningCall& call = **owner;
  try {
    if (!call.failure()) call.op.body->make_carries();
  } catch (...) {
    call.fail(std::current_exception());
  }
}

starpu_codelet* codelet_for(Pass pass) {
  static Codelet fold("fold", Task::execute, Task::expected_microseconds);
  static Codelet write("write", Task::execute, Task::expected_microseconds);
  return (pass == Pass::Fold ? fold : write).get();
}

} // namespace

Task::Task(std::shared_ptr<RunningCall> call, const Operands& operands, Pass pass, std::size_t first_piece,
           std::size_t last_piece, bool is_fenced)
    : call_(std::move(call)), pass_(pass), first_piece_(first_piece), last_piece_(last_piece) {
  first_use_.reserve(operands.all().size() + 1);
  uses_.reserve(operands.all().size());
  for (const Operand& operand : operands.all()) {
    first_use_.push_back(uses_.size());
    const starpu_data_access_mode mode = is_fenced && operand.is_shared ? STARPU_R : operand.mode_in(pass);
    if (mode != STARPU_NONE && (first_piece < last_piece || operand.is_shared))
      operands.list_tiles(operand, call_->pieces[first_piece], call_->pieces[last_piece], mode, uses_);
  }
  first_use_.push_back(uses_.size());
}

starpu_task* Task::wrap(std::unique_ptr<Task> own) {
  starpu_task* const task = starpu_task_create();
  task->cl = codelet_for(own->pass_);
  task->name = own->call_->signature.account->task_name();
  task->tag_id = own->call_->op.id.number;
  attach(*task, own->uses_);
  task->prologue_callback_func = [](void* argument) {
    const Task& ready = *static_cast<const Task*>(argument);
    for (const TileUse& use : ready.uses_) use.tile->account = ready.call_->signature.account;
  };
  // StarPU calls this after the kernel has ended and before it releases the tasks that depend on it.
  task->epilogue_callback_func = [](void* argument) { std::unique_ptr<Task>(static_cast<Task*>(argument))->end(); };
  task->cl_arg = task->prologue_callback_arg = task->epilogue_callback_arg = own.release();
  return task;
}

starpu_task* Task::make_carry_step(const std::shared_ptr<RunningCall>& call) {
  starpu_task* const task = starpu_task_create();
  task->name = "carries";
  task->epilogue_callback_func = make_carries;
  task->epilogue_callback_arg = new std::shared_ptr(call);
  return task;
}

starpu_task* Task::make_signal(const std::shared_ptr<Countdown>& signal) {
  starpu_task* const task = starpu_task_create();
  task->name = "signal";
  task->epilogue_callback_func = Countdown::count_down_and_drop;
  task->epilogue_callback_arg = new std::shared_ptr(signal);
  return task;
}

double Task::expected_microseconds(starpu_task* task, starpu_perfmodel_arch* arch, unsigned /*implementation*/) {
  const Task& own = *static_cast<const Task*>(task->cl_arg);
  const Machine& machine = *own.call_->signature.machine;
  const starpu_perfmodel_device& device = arch->devices[0];
  const int worker = device.type == STARPU_CPU_WORKER ? -1 : starpu_worker_get_by_devid(device.type, device.devid);
  const Team& team = worker < 0 ? machine.teams.back() : machine.team_of_worker(worker);
  return 1 + 1e6 * own.call_->meter.expected_seconds(team, own.elements());
}

std::vector<Tile*> Task::leave_marking() {
  marks_its_tiles_ = false;
  std::vector<Tile*> written;
  for (const TileUse& use : uses_)
    if (use.mode != STARPU_R) written.push_back(use.tile);
  return written;
}

// An exception that left a codelet would end the program.
void Task::run(void** buffers) noexcept {
  team_ = &call_->signature.machine->team_of_worker(starpu_worker_get_id());
  for (const TileUse& use : uses_)
    if (use.mode != STARPU_R) use.tile->host_is_current = false;
  count_running_task(team_->node, 1);
  memory_seconds_at_start_ = seconds_spent_on_memory();
  started_ = Clock::now();
  try {
    inherit_failures();
    if (!call_->failure()) launch(buffers);
  } catch (...) {
    call_->fail(std::current_exception());
  }
}

void Task::inherit_failures() {
  for (std::size_t operand = 0; operand < call_->acknowledged.size(); ++operand)
    for (const TileUse& use : uses_of(operand))
      if (use.mode != STARPU_W && use.tile->mark.counts_after(call_->acknowledged[operand]))
        call_->inherit(use.tile->mark.failure);
}

void Task::launch(void** buffers) {
  const Places& places = call_->signature.geometry.places;
  if (places.has_no_position(call_->pieces[first_piece_], call_->pieces[last_piece_])) return;
  std::vector<Location> locations(call_->signature.call.arguments.size());
  std::vector<void*> data(locations.size());
  call_->op.address_arguments(data, locations, [&](std::size_t operand) {
    return uses_of(operand).empty() ? Location{} : locate(buffers[first_use_[operand]]);
  });
  if (team_->kind != Device::Cpu)
    return launch_timed({call_->op, pass_, call_->pieces, first_piece_, last_piece_, data}, locations);
  started_ = Clock::now();
  for (std::size_t index = first_piece_; index < last_piece_ && !call_->failure(); ++index)
    run_on_cpu({call_->op, pass_, call_->pieces, index, index + 1, data}, call_->traffic);
  ended_ = Clock::now();
}

void Task::launch_timed(const Pieces& pieces, std::span<const Location> locations) {
  const Meter::Timing& timing = call_->meter.timing_of(*team_);
  Backend& backend = backend_of(team_->kind);
  if (pass_ == Pass::Fold) total_ = backend.borrow_total();
  if (timing.times_exactly) {
    backend.wait_for_kernels();
    started_ = Clock::now();
  }
  launch_on_device(pieces, *team_, timing.kernel, locations, total_.get());
  if (timing.times_exactly) {
    backend.wait_for_kernels();
    ended_ = Clock::now();
  }
}

void Task::end() {
  static thread_local Clock::time_point latest_end;
  const Clock::time_point previous_end = std::exchange(latest_end, ended_ ? *ended_ : Clock::now());
  record_time(previous_end, latest_end);
  count_running_task(team_->node, -1);

  try {
    if (total_ && !call_->failure()) call_->op.body->take_total(first_piece_, total_.get());
  } catch (...) {
    call_->fail(std::current_exception());
  }
  total_.reset();
  const FailureMark mark = call_->mark();
  for (const TileUse& use : uses_) {
    use.tile->account = nullptr;
    if (use.mode == STARPU_R) continue;
    if (marks_its_tiles_) use.tile->mark = mark;
    if (call_->writes_back && team_->kind != Device::Cpu) starpu_data_prefetch_on_node(use.tile->handle, host_node, 1);
  }
  if (on_end) on_end(previous_end);
  call_->end_task();
}

void Task::record_time(Clock::time_point previous_end, Clock::time_point now) {
  // A device queues a kernel while the one before it still runs.
  const double seconds = seconds_of(now - (ended_ ? started_ : std::max(started_, previous_end)));
  const std::size_t done = pass_ == Pass::Fold && has_output(call_->signature.call) ? 0 : elements();
  trace::add_task(call_->signature.account->name(), started_, now);
  call_->signature.account->add_tasks(team_->kind, 1, done, seconds);
  if (call_->op.load) call_->op.load->add(started_, now);
  const bool is_cold = team_->kind != Device::Cpu && call_->signature.instance->take_first_turn(team_->node, pass_);
  const bool is_spoilt = !ended_ && seconds_spent_on_memory() - memory_seconds_at_start_ > seconds / 4;
  if (!is_cold && !is_spoilt) call_->meter.add_task(*team_, done, seconds);
}

std::span<const TileUse> Task::uses_of(std::size_t operand) const {
  return std::span(uses_).subspan(first_use_[operand], first_use_[operand + 1] - first_use_[operand]);
}

} // namespace asterism::detail
