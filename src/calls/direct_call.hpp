// Runs a short call, or one of a farm's job, on the calling thread, which is sooner done than handed to a worker.
#pragma once

#include "src/calls/instance.hpp"
#include "src/calls/operands.hpp"
#include "src/runtime/ledger.hpp"

namespace asterism::detail {

class DirectCall {
public:
  DirectCall(Call& call, const Grid& grid, Operands& operands) : call_(&call), grid_(&grid), operands_(&operands) {}

  // Takes all of the call's tiles on the host, or none. Needs the submission mutex.
  [[nodiscard]] bool try_to_hold();
  // The same, but it gives earlier tasks a moment to end.
  [[nodiscard]] bool hold_soon();

  // Releases the tiles, and returns the function's time, or nothing if it failed. Call it without the mutex.
  std::optional<double> run(const Cut& pieces, bool is_shared, Account& account);

private:
  [[nodiscard]] double compute(const Cut& pieces, bool is_shared, const Account& account) const;

  Call* call_;
  const Grid* grid_;
  Operands* operands_;
};

// A direct call's plan, which serves the next few calls that are like it. Planning would take longer than they do.
struct Shortcut {
  [[nodiscard]] bool suits(const Call& call, const Operands& operands, KindMask wanted_kinds) const;

  const char* skeleton;
  std::string name;
  KindMask wanted;
  Workload workload;
  double depth;
  Cut pieces;
  bool is_shared;
  ByKind<std::string> left_out;
  Account* account;
  const Team* cpus;
  bool only_cpus_can;
  std::optional<std::size_t> team;
  std::atomic<int> uses_left = 31;
};

// Returns false if the call must be planned.
[[nodiscard]] bool take_shortcut(Instance& instance, Call& call, const Grid& grid, Operands& operands, KindMask wanted);

} // namespace asterism::detail
