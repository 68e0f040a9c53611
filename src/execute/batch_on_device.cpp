#include "src/execute/pieces.hpp"
#include "src/execute/running_batch.hpp"
#include "src/plan/meter.hpp"
#include "src/trace/recorder.hpp"

#include <asterism/error.hpp>

#include <set>

namespace asterism::detail {
namespace {

double seconds_in(RunningBatch::Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

} // namespace

void RunningBatch::launch(void** buffers) noexcept {
  Backend& backend = backend_of(schedule().team->kind);
  failures_.begin(ops_, schedule(), *hold_, containers_);
  launch_time_ = Clock::now();
  has_a_mark_ = false;
  auto timed = scheduled_.timed.begin();
  backend.begin_batch();
  for (std::size_t call = 0; call < ops_.size(); ++call) {
    try {
      if (timed != scheduled_.timed.end() && timed->call == call) launch_timed(*timed++, buffers);
      else launch_call(call, schedule().profiles[schedule().calls[call].profile].kernel, buffers);
    } catch (...) {
      for (std::size_t lost = backend.holds_launches_back() ? 0 : call; lost <= call; ++lost)
        failures_.fail(lost, std::current_exception());
    }
  }
  try {
    backend.end_batch();
    backend.mark();
    has_a_mark_ = true;
  } catch (...) {
    fail_on_device(std::current_exception());
  }
}

void RunningBatch::launch_call(std::size_t call, const Kernel& kernel, void** buffers) {
  if (failures_.has_failed(call)) return;
  const Op& op = ops_[call];
  const Team& device = *schedule().team;
  data_.resize(op.signature->call.arguments.size());
  locations_.assign(data_.size(), {});
  op.address_arguments(data_, locations_, [&](std::size_t operand) {
    const std::size_t container = schedule().calls[call].containers[operand];
    return locate(buffers[hold_->held(containers_[container].index_in_hold).first_tile]);
  });
  const Pass pass = op.signature->last_pass();
  if (op.signature->placement.workload.folds) op.body->expect_pieces(1);
  void* const total =
      pass == Pass::Fold ? totals_.emplace_back(call, backend_of(device.kind).borrow_total()).memory.get() : nullptr;
  const std::array<std::size_t, 2> all{0, op.signature->placement.workload.elements};
  launch_on_device({op, pass, all, 0, 1, data_}, device, kernel, locations_, total);
}

void RunningBatch::launch_timed(const TimedCall& timed, void** buffers) {
  const Team& device = *schedule().team;
  const Signature& signature = *ops_[timed.call].signature;
  Backend& backend = backend_of(device.kind);
  backend.wait_for_kernels();
  const Clock::time_point began = Clock::now();
  launch_call(timed.call, timed.kernel, buffers);
  backend.wait_for_kernels();
  const Sample sample{real(signature.placement.workload.elements), seconds_in(Clock::now() - began)};
  const bool is_spoilt =
      signature.instance->take_first_turn(device.node, signature.last_pass()) || failures_.has_failed(timed.call);
  if (record_pick(signature, device, timed.kernel, is_spoilt ? Sample{} : sample))
    record_sample(signature, device, schedule().profiles[schedule().calls[timed.call].profile].expected, sample);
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

// The device's time for the batch is divided among the calls as the models expect it to be.
void RunningBatch::finish_on_device(Clock::time_point previous_end, Clock::time_point now) {
  for (const Total& total : totals_) {
    try {
      if (!failures_.has_failed(total.call)) ops_[total.call].body->take_total(0, total.memory.get());
    } catch (...) {
      failures_.fail(total.call, std::current_exception());
    }
  }
  totals_.clear();

  const std::vector<BatchSchedule::Profile>& profiles = schedule().profiles;
  Clock::time_point start = std::min(std::max(previous_end, launch_time_), now);
  double expected = 0;
  for (const BatchSchedule::Profile& profile : profiles) expected += profile.seconds * real(profile.calls);
  const auto scaled = (now - start) / expected;
  for (const BatchSchedule::Profile& profile : profiles)
    add_to_report(profile, profile.calls,
                  std::chrono::duration<double>(scaled * profile.seconds * real(profile.calls)).count());
  for (std::size_t call = 0; trace::is_on() && call < ops_.size(); ++call) {
    const auto taken =
        std::chrono::duration_cast<Clock::duration>(scaled * profiles[schedule().calls[call].profile].seconds);
    trace::add_task(*ops_[call].signature->account, start, start + taken);
    start += taken;
  }
  failures_.end();
  // Once it has counted down, its queue may clear this.
  std::shared_ptr(ended_)->count_down();
}

} // namespace asterism::detail
