// What the headers ask when they take a fold or a product in several calls.
#include "src/calls/check.hpp"
#include "src/memory/shape.hpp"
#include "src/memory/storage.hpp"
#include "src/running.hpp"
#include "src/runtime/partition.hpp"

#include <asterism/error.hpp>

#include <bit>

namespace asterism::detail {
namespace {

constexpr std::size_t shortest_run = 16;

// Whether the call is bound for one device in any case, so that nothing is lost if it cannot be cut.
bool is_for_one_device(const CallOptions& options, std::span<const Argument> inputs) {
  const Machine& machine = running_machine();
  const bool has_cpus = machine.teams.back().kind == Device::Cpu;
  const Team& device = machine.teams.front();
  if (options.split || machine.teams.size() != (has_cpus ? 2 : 1) ||
      options.device.value_or(device.kind) != device.kind)
    return false;
  const Workers& workers = machine.workers[device.kind];
  std::size_t bytes = 0;
  std::size_t only_there = 0;
  const std::lock_guard lock(submission_mutex());
  for (const Argument& input : inputs) {
    if (!input.storage) continue;
    bytes += input.storage->bytes();
    only_there += input.storage->residency().missing_on(host_node, 0, input.storage->bytes());
  }
  return bytes <= std::min(workers.usable_bytes / 2, workers.largest_allocation) &&
         (!has_cpus || options.device || 4 * only_there > bytes);
}

} // namespace

std::size_t first_run_length(std::size_t operands, const CallOptions& options, std::span<const Argument> inputs) {
  if (options.reproducible) return line_block;
  // So that no run crosses between ranks.
  const std::size_t most_partials = Partition::steps_for_each_rank * sharing_ranks();
  if (operands <= most_partials || (!is_collective() && is_for_one_device(options, inputs))) return operands;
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
