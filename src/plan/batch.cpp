#include "src/plan/batch.hpp"

namespace asterism::detail {

bool Batch::is_in_place(std::size_t call) const {
  return call > 0 && call < ops.size() && ops[call].signature->can_be_in_place && !ops[call - 1].containers.empty() &&
         ops[call - 1].containers[0] == ops[call].containers[1] && ops[call - 1].signature->operands.all()[0].written;
}

const std::shared_ptr<Storage>& Batch::container_of(std::size_t call, std::size_t operand) const {
  if (operand == 0 && is_in_place(call + 1)) return ops[call + 1].containers[0];
  return ops[call].containers[operand == 1 && is_in_place(call) ? 0 : operand];
}

Batch::Batch(std::span<Op> successive) : ops(successive), key(8 + 6 * ops.size()) {
  containers.reserve(16);
  key.add(ops.size(), ops.front().is_for_workers,
          ops.front().id.job != 0 ? std::min<std::size_t>(runnable_jobs, 2) + 1 : 0);
  for (std::size_t call = 0; call < ops.size(); ++call) {
    key.add(ops[call].signature->number);
    for (std::size_t operand = 0; operand < ops[call].containers.size(); ++operand) {
      const std::shared_ptr<Storage>& storage = container_of(call, operand);
      std::size_t& index = storage->index_in_batch;
      if (index >= containers.size() || containers[index] != storage) {
        index = containers.size();
        containers.push_back(storage);
      }
      key.add(index);
    }
  }
  if (ops.size() > 1 && ops.front().signature->placement.kinds != mask_of(Device::Cpu)) {
    // Several ops are all of their queue, so its uses are theirs. Other ranks may yet ask for a spread container. Ops
    // do not own a wrapped one, so it counts no owners.
    for (const std::shared_ptr<Storage>& storage : containers) {
      is_dropped.push_back(storage.use_count() == storage->queued_uses + 1 && !storage->is_spread);
      key.add(static_cast<bool>(is_dropped.back()));
    }
  }
  // With one team there is nothing for the data's place to change.
  if (ops.front().signature->placement.teams.size() == 1) return;
  for (const std::shared_ptr<Storage>& storage : containers) {
    storage->refresh_residency();
    const Residency& residency = storage->residency();
    key.add(residency.is_anchored(), residency.returns_to_host().value_or(false));
    for (const auto& [end, holders] : residency.stretches()) key.add(end, holders);
  }
}

} // namespace asterism::detail
