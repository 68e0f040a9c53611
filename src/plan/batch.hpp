// What a queue hands to the planner: successive ops that the same teams can run.
#pragma once

#include "src/record/key.hpp"
#include "src/record/op.hpp"

namespace asterism::detail {

struct Batch {
  // Needs the submission mutex.
  explicit Batch(std::span<Op> successive);

  // Whether that op and the one before work on the op's output, in place of the temporary between them.
  [[nodiscard]] bool is_in_place(std::size_t call) const;
  [[nodiscard]] const std::shared_ptr<Storage>& container_of(std::size_t call, std::size_t operand) const;

  std::span<Op> ops;
  RecycledVector<std::shared_ptr<Storage>> containers; // each once, in the order of first use
  RecycledVector<bool> is_dropped; // whether only these ops still have each. It is empty unless a device may fuse them
  // Batches with the same key differ only in their values, and in which containers take these places.
  Key key;
};

} // namespace asterism::detail
