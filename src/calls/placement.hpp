// Which kinds of worker can run a call, and why the others cannot.
#pragma once

#include "src/calls/operands.hpp"
#include "src/runtime/machine.hpp"

namespace asterism::detail {

struct Placement {
  ByKind<std::string> left_out; // empty for the kinds that take part
  bool streaming = false;       // the containers do not fit some device together
  Workload workload;
  Workforce workforce;
  KindMask kinds = 0;
};

// Chooses among `wanted`, and throws if none of them can.
Placement place(const Call& call, const Operands& operands, const Machine& machine, KindMask wanted);

} // namespace asterism::detail
