// What a queue hands to the planner: successive ops that the same teams can run.
#pragma once

#include "src/record/key.hpp"
#include "src/record/op.hpp"

namespace asterism::detail {

struct Batch {
  // Needs the submission mutex.
  explicit Batch(std::span<Op> successive);

  std::span<Op> ops;
  RecycledVector<std::shared_ptr<Storage>> containers; // each once, in the order of first use
  RecycledVector<bool> is_dropped; // whether only these ops still have each. It is empty unless a device may fuse them
  // Batches with the same key differ only in their values, and in which containers take these places.
  Key key;
};

} // namespace asterism::detail
