// Which workers can run a call, and why the others cannot.
#pragma once

#include "src/record/operands.hpp"
#include "src/runtime/machine.hpp"

namespace asterism::detail {

struct Placement {
  ByKind<std::string> left_out; // empty for the kinds that may take part
  KindMask kinds = 0;
  std::vector<const Team*> teams; // of those kinds
  ByKind<double> fixed_shares;    // all 0 unless the user has set the split
  Workload workload;              // with the longest task that fits the devices
  double depth = 1;               // see Setting
  bool halos_stream = false;      // so large that even a stencil's input does not fit

  [[nodiscard]] bool has_fixed_split() const { return fixed_shares.values != ByKind<double>{}.values; }
};

// Why its kernels cannot be made from the text of its functions. Empty if they can.
std::string why_no_source(const Call& call);

// Leaves only that team, or failing that the last.
void narrow(Placement& placement, const Team& wanted);

// Chooses among `wanted`, and throws if none of them can.
Placement place(const Call& call, const Operands& operands, const Machine& machine, KindMask wanted);

} // namespace asterism::detail
