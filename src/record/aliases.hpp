// Arguments that share a container with an output.
#pragma once

#include "src/record/check.hpp"
#include "src/record/scratch.hpp"

namespace asterism::detail {

struct PendingCopy {
  Scratch to;
  std::shared_ptr<Storage> from;
  Shape shape;
};

// An argument that reads an output at other positions than its own gets a copy, which is returned still unfilled.
// Throws if outputs overlap.
std::vector<PendingCopy> separate_from_outputs(Call& call, const Geometry& geometry);

} // namespace asterism::detail
