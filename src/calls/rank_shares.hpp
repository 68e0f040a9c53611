// Cuts a call among the ranks. Each then runs its share as it would a whole call.
#pragma once

#include "src/record/operands.hpp"

namespace asterism::detail {

class RankShares {
public:
  enum class Way {
    Shared,    // a rank does the positions whose rows it owns
    OneRank,   // the positions cannot write side by side in different memories
    EveryRank, // each does all, as it does the program's own code
  };

  static Way way_of(const Call& call, const Operands& all);

  // The call must not be empty.
  RankShares(const Call& call, const Geometry& geometry, std::optional<Way> way = {});

  // Leaves this rank's share, which may be empty.
  void narrow(Call& call, Geometry& geometry) const;

  // Starts to bring each rank what it reads. With `only_reads`, it passes over the containers that the call writes.
  Turn exchange(bool only_reads = false);

  // Whether this rank's total must be joined with the others': between a scan's passes, or after a fold.
  [[nodiscard]] bool joins_totals() const { return joins_totals_; }
  void join_totals();

private:
  [[nodiscard]] Cut borders_by_owners(std::size_t unit) const;
  [[nodiscard]] bool follows_columns(const Need& need) const;
  [[nodiscard]] bool is_for_all_ranks(const Need& need) const;
  [[nodiscard]] std::vector<ByteRange> ranges_of(const Need& need, std::size_t rank) const;

  Operands all_;
  Way way_;
  Cut borders_; // rank r has the places from the rth to the next
  std::string name_;
  std::shared_ptr<Body> body_;
  bool joins_totals_;
};

// For a call that only this rank makes: waits for the spread containers among its operands.
Turn claim_operands(const Operands& operands);

// Gives spread containers room on devices for what the call needs. Returns the call's operands if there are any.
std::optional<Operands> make_room(Call& call, const Geometry& geometry);

} // namespace asterism::detail
