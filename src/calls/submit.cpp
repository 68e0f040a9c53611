// Where every call comes in. It is recorded as an op and queued, and the queue takes it through the other two stages.
#include "src/calls/submit.hpp"

#include "src/calls/copy.hpp"
#include "src/calls/rank_shares.hpp"
#include "src/matrix_product.hpp"
#include "src/queue/call_queue.hpp"
#include "src/queue/enqueue.hpp"
#include "src/queue/waiting.hpp"
#include "src/record/aliases.hpp"
#include "src/record/checking.hpp"
#include "src/record/signature_cache.hpp"
#include "src/running.hpp"
#include "src/runtime/exit_gate.hpp"
#include "src/runtime/world.hpp"

namespace asterism::detail {
namespace {

constinit thread_local ForcedCut cut_of_thread;

KindMask asked_kinds(const CallOptions& options) {
  if (const Training* const training = Training::current()) return mask_of(training->team->kind);
  const Job* const job = Job::current();
  const std::optional<Device> kind = options.device || options.split || job == nullptr ? options.device : job->device;
  return kind ? mask_of(running_machine().kind_for(*kind)) : ~KindMask{0};
}

// Null unless one team must run it.
const Team* bound_team(const Call& call, const Machine& machine) {
  if (const Training* const training = Training::current()) return training->team;
  if (call.options.team) return &machine.teams[*call.options.team];
  if (has_sums(*call.recipe) ||
      std::ranges::count(call.recipe->arguments, ArgumentKind::Shared, &ArgumentType::kind) == 0)
    return nullptr;
  return &machine.teams[team_for(call.options, call.arguments).team];
}

// A vendor's routine copies all of the right factor for each task, which only many rows repay. Devices and ranks need
// the freedom to cut at any row.
void keep_rows_together(Call& call, const Machine& machine) {
  constexpr std::size_t most_rows = 1024;
  const std::optional<ProductRows> all = ProductRows::of(call, 0, call.arguments[0].shape.size());
  if (!all) return;
  const auto rows = static_cast<std::size_t>(all->rows);
  const std::size_t workers = machine.teams.back().workers.size();
  const bool is_for_cpus = machine.teams.front().kind == Device::Cpu && !is_collective();
  const std::size_t together = is_for_cpus ? divide_up(rows, round_up(divide_up(rows, most_rows), workers)) : 1;
  call.grain = together * static_cast<std::size_t>(all->cols);
}

// Nothing, unless a test or a training has a say. Throws now whatever following them would throw.
std::optional<Directions> directions_for(const Signature& signature) {
  const ForcedCut& forced = cut_of_thread;
  Training* const training = Training::current();
  if (training == nullptr && forced.elements_per_task == 0 && forced.kernel_variant == 0) return std::nullopt;
  for (const Team* team : signature.placement.teams)
    if (forced.kernel_variant != 0) build_kernel(signature, *team, Trials::None, forced.kernel_variant);
  return Directions{forced, training, {}, {}};
}

void note_features(const Call& call, const Grid& grid, Training& training) {
  const FeaturesOrWhyNot features = features_of(call, grid);
  if (const auto* const why = std::get_if<std::string>(&features)) refuse(call, *why);
  training.latest_features = std::get<Features>(features);
}

bool is_empty(const Signature& signature) { return signature.placement.workload.elements == 0; }

void queue_call(std::shared_ptr<const Signature> signature, Call& call, Turn turn, std::shared_ptr<Load> load = {}) {
  if (is_empty(*signature)) return signature->account->add_call(signature->placement.left_out);
  std::optional<Directions> directions = directions_for(*signature);
  Op op(std::move(signature), call);
  op.load = std::move(load);
  op.directions = directions ? &*directions : nullptr;
  if (!call.waits) return enqueue(std::move(op), std::move(turn));

  RecycledVector<std::shared_ptr<Storage>> outputs;
  for (std::size_t operand = 0; operand < op.containers.size(); ++operand)
    if (op.signature->operands.all()[operand].written) outputs.push_back(op.containers[operand]);
  CallResult result;
  op.result = &result;
  enqueue(std::move(op), std::move(turn));
  wait_for_call(result.ended);
  if (!result.failure) return;
  for (const std::shared_ptr<Storage>& output : outputs) output->acknowledged = result.call;
  rethrow(result.failure);
}

// From the exchange on, the other ranks count on this one.
void queue_share(RankShares& ranks, std::shared_ptr<const Signature> signature, Call& call) noexcept try {
  const bool needs_a_carry = ranks.joins_totals() && signature->placement.workload.two_passes;
  Turn turn = ranks.exchange();
  if (!needs_a_carry || is_empty(*signature)) {
    queue_call(std::move(signature), call, std::move(turn), ranks.load());
    if (ranks.joins_totals()) ranks.join_totals();
    return;
  }
  Directions directions = directions_for(*signature).value_or(Directions{});
  directions.folded = std::make_shared<Countdown>(1);
  Op op(std::move(signature), call);
  op.load = ranks.load();
  op.directions = &directions;
  enqueue(std::move(op), std::move(turn));
  directions.folded->wait();
  ranks.join_totals();
  directions.resume();
  if (call.waits) wait_for_own_calls();
} catch (...) {
  end_job(std::current_exception());
}

std::shared_ptr<const Signature> record_anew(const Call& call, const CallContext& context) {
  if (std::shared_ptr<const Signature> known = signature_cache().find(call, context)) return known;
  std::atomic<bool>& is_recording = call_queues().own().is_recording_a_new_call;
  is_recording = true;
  const std::unique_ptr<std::atomic<bool>, decltype([](std::atomic<bool>* flag) { *flag = false; })> reset(
      &is_recording);
  return signature_cache().make(call, context);
}

// For a call that is new, or that needs copies of its arguments, or that involves other ranks.
void prepare_and_queue(Call& call, CallContext context) {
  Geometry geometry = check_call(call);
  check_views(call);
  const std::vector<PendingCopy> copies = separate_from_outputs(call, geometry);
  std::optional<RankShares> ranks;
  if (is_collective() && geometry.shape.size() > 0) ranks.emplace(call, geometry).narrow(call, geometry);
  const std::optional<Operands> spread = make_room(call, geometry);
  context.is_ranks_share = ranks.has_value();
  std::shared_ptr<const Signature> signature = record_anew(call, context);
  if (Training* const training = Training::current()) note_features(call, geometry.grid, *training);

  if (!copies.empty()) hold_back_allocations();
  for (const PendingCopy& copy : copies)
    submit_copy(copy.to.storage(), copy.from, copy.shape, signature->placement.kinds);
  if (ranks) return queue_share(*ranks, std::move(signature), call);
  Turn turn = spread && !is_empty(*signature) ? claim_operands(*spread) : Turn();
  queue_call(std::move(signature), call, std::move(turn));
}

} // namespace

void force_cut(const ForcedCut& cut) { cut_of_thread = cut; }

const ForcedCut& forced_cut() { return cut_of_thread; }

KindMask wanted_kinds(const CallOptions& options) {
  return is_checking() ? mask_of(Device::Cpu) : asked_kinds(options);
}

void submit(Call&& call) {
  const KindMask wanted =
      call.recipe->pattern == Pattern::Custom ? asked_kinds(call.options) : wanted_kinds(call.options);
  submit(std::move(call), wanted);
}

void submit(Call&& call, KindMask wanted) {
  const InLibrary inside;
  if (call.options.product) keep_rows_together(call, running_machine());
  const CallContext context{
      wanted, bound_team(call, running_machine()), false, cut_of_thread.least_lanes, cut_of_thread.core_cache_bytes,
      true};
  if (!is_collective() && Training::current() == nullptr)
    if (std::shared_ptr<const Signature> signature = signature_cache().find(call, context))
      return queue_call(std::move(signature), call, {});
  prepare_and_queue(call, context);
}

} // namespace asterism::detail
