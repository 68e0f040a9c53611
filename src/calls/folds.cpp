// What the headers ask when they take a fold or a product in several calls.
#include "src/calls/submit.hpp"
#include "src/memory/shape.hpp"
#include "src/memory/storage.hpp"
#include "src/record/check.hpp"
#include "src/record/fixed_split.hpp"
#include "src/record/training.hpp"
#include "src/running.hpp"
#include "src/runtime/partition.hpp"

#include <asterism/error.hpp>

#include <bit>

namespace asterism::detail {
namespace {

constexpr std::size_t shortest_run = 16;

// Beyond this, sharing a fold among teams may be worth a second call and a container between the two.
constexpr std::size_t most_operands_for_any_one_team = std::size_t{1} << 22;

// Whether nothing is lost if one team must take the whole call.
bool is_for_one_team(std::size_t operands, const CallOptions& options, std::span<const Argument> inputs) {
  const Machine& machine = running_machine();
  if (forced_cut().elements_per_task > 0 || fixed_shares_of(options).values != ByKind<double>{}.values) return false;
  const KindMask wanted = wanted_kinds(options);
  std::size_t bytes = 0;
  for (const Argument& input : inputs) bytes += input.storage ? input.storage->bytes() : 0;
  std::size_t teams = 0;
  for (const Team& team : machine.teams) {
    if ((wanted & mask_of(team.kind)) == 0) continue;
    ++teams;
    const Workers& workers = machine.workers[team.kind];
    // A training times tasks, and CPUs share such a call only in a batch.
    if (team.kind == Device::Cpu ? Training::current() != nullptr
                                 : bytes > std::min(workers.usable_bytes / 2, workers.largest_allocation))
      return false;
  }
  if (teams == 1 || operands <= most_operands_for_any_one_team) return true;
  if (teams > 2 || machine.teams.back().kind != Device::Cpu) return false;
  std::size_t only_on_the_device = 0;
  const std::lock_guard lock(submission_mutex());
  for (const Argument& input : inputs)
    if (input.storage)
      only_on_the_device += input.storage->residency().missing_on(host_node, 0, input.storage->bytes());
  return 4 * only_on_the_device > bytes;
}

} // namespace

std::size_t first_run_length(std::size_t operands, const CallOptions& options, std::span<const Argument> inputs) {
  if (options.reproducible) return line_block;
  // So that no run crosses between ranks.
  const std::size_t most_partials = Partition::steps_for_each_rank * sharing_ranks();
  if (operands <= most_partials || (!is_collective() && is_for_one_team(operands, options, inputs))) return operands;
  return std::max(std::bit_ceil(divide_up(operands, most_partials)), shortest_run);
}

void check_fold_output(const char* skeleton, const CallOptions& options, std::span<const Argument> outputs,
                       const Shape& wanted, const Shape& input) {
  try {
    checked_size(input, 1);
  } catch (const Error& error) {
    refuse(skeleton, options, error.what());
  }
  for (const Argument& output : outputs)
    if (output.shape != wanted)
      refuse(skeleton, options,
             "the output has shape " + to_string(output.shape) + ", but this fold of shape " + to_string(input) +
                 " has shape " + to_string(wanted));
}

void check_product(const char* name, const Shape& out, const Shape& left, const Shape& right) {
  Shape product = right;
  product.extent[0] = left.extent[0];
  if (left.rank != 2 || right.rank > 2 || left.extent[1] != right.extent[0])
    refuse(name, {}, "the factors have shapes " + to_string(left) + " and " + to_string(right) + ", which do not fit");
  if (out != product)
    refuse(name, {}, "the output has shape " + to_string(out) + ", but the product has shape " + to_string(product));
}

} // namespace asterism::detail
