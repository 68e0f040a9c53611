#include "src/calls/task.hpp"

#include "src/calls/instance.hpp"

#include <algorithm>

namespace asterism::detail {
namespace {

starpu_data_access_mode mode_of(const Operand& operand, Pass pass) {
  if (pass == Pass::Fold || !operand.written) return operand.read ? STARPU_R : STARPU_NONE;
  return operand.read ? STARPU_RW : STARPU_W;
}

void make_carries(void* argument) {
  const std::unique_ptr<std::shared_ptr<RunningCall>> owner(static_cast<std::shared_ptr<RunningCall>*>(argument));
  RunningCall& call = **owner;
  try {
    if (!call.failure()) call.call.body->make_carries();
  } catch (...) {
    call.fail(std::current_exception());
  }
}

} // namespace

starpu_task* Task::make(const std::shared_ptr<RunningCall>& call, const Operands& operands, Pass pass, const Cut& cut,
                        std::size_t index) {
  auto own = std::make_unique<Task>();
  own->call_ = call;
  own->pass_ = pass;
  own->piece_ = {index,   cut[index], cut[index + 1], &call->grid, call->call.arguments.data(),
                 nullptr, nullptr,    call->traffic};
  for (const Operand& operand : operands.all()) {
    own->first_use_.push_back(own->uses_.size());
    const starpu_data_access_mode mode = mode_of(operand, pass);
    if (mode != STARPU_NONE) operands.list_tiles(operand, cut[index], cut[index + 1], mode, own->uses_);
  }
  own->first_use_.push_back(own->uses_.size());

  starpu_task* const task = starpu_task_create();
  task->cl = call->instance->codelet(pass);
  task->name = call->account->task_name();
  attach(*task, own->uses_);
  task->prologue_callback_func = on_ready;
  task->epilogue_callback_func = on_end;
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

std::uint32_t Task::footprint(starpu_task* task) {
  const Task& own = *static_cast<const Task*>(task->cl_arg);
  return work_footprint(static_cast<double>(own.piece_.last - own.piece_.first) *
                        static_cast<double>(own.call_->work_per_element));
}

void Task::on_ready(void* task) {
  const Task& own = *static_cast<const Task*>(task);
  for (const TileUse& use : own.uses_) use.tile->account = own.call_->account;
}

// StarPU calls this after the kernel has ended and before it releases the tasks that depend on it.
void Task::on_end(void* task) { std::unique_ptr<Task>(static_cast<Task*>(task))->end(); }

// An exception that left a codelet would end the program.
void Task::run(Device kind, void** buffers) noexcept {
  kind_ = kind;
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
  const Call& call = call_->call;
  const Location output = location_of(pass_ == Pass::Write ? call_->output_operand : Operands::none, buffers);
  std::vector<Location> inputs;
  for (const std::size_t operand : call_->argument_operands) inputs.push_back(location_of(operand, buffers));

  if (kind_ == Device::OpenCl) {
    if (pass_ == Pass::Fold) total_ = opencl::borrow_total();
    opencl::launch(call_->instance->opencl_program(), {call, pass_, piece_, inputs, output, total_.get()});
    return;
  }
  std::vector<void*> addresses(inputs.size());
  std::ranges::transform(inputs, addresses.begin(), &Location::address);
  Piece piece = piece_;
  piece.inputs = addresses.data();
  piece.output = output.address();
  if (kind_ == Device::Cpu) {
    call.body->run_on_cpu(pass_, piece);
    return;
  }
  if (pass_ == Pass::Fold) {
    total_ = cuda::borrow_total();
    piece.output = total_.get();
  }
  call.body->run_on_cuda(pass_, piece, cuda::worker_queue());
  cuda::check_launches();
}

void Task::end() {
  const std::shared_ptr<Failure> failure = call_->failure();
  if (total_ && !failure) call_->call.body->take_total(piece_.index, total_.get());
  total_.reset();
  for (const TileUse& use : uses_) {
    use.tile->account = nullptr;
    if (use.mode != STARPU_R) use.tile->mark = failure ? FailureMark{failure, call_->ticket.number} : FailureMark{};
  }
  // A device queues a kernel while the one before it still runs.
  static thread_local Clock::time_point previous_end;
  const Clock::time_point began = std::max(started_, previous_end);
  previous_end = Clock::now();
  const bool only_prepares = pass_ == Pass::Fold && has_output(call_->call);
  call_->account->add_task(kind_, only_prepares ? 0 : piece_.last - piece_.first,
                           std::chrono::duration<double>(previous_end - began).count());
  call_->end_task();
}

Location Task::location_of(std::size_t operand, void** buffers) const {
  return operand == Operands::none ? Location{} : locate(buffers[first_use_[operand]]);
}

std::span<const TileUse> Task::uses_of(std::size_t operand) const {
  return std::span(uses_).subspan(first_use_[operand], first_use_[operand + 1] - first_use_[operand]);
}

} // namespace asterism::detail
