// Cuts a call among the ranks. Each then runs its share as it would a whole call.
#pragma once

#include "src/record/operands.hpp"
#include "src/runtime/load.hpp"
#include "src/runtime/partition.hpp"

namespace asterism::detail {

class RankShares {
public:
  enum class Way {
    Shared,    // a rank does the positions whose rows the balance gives it
    OneRank,   // the positions cannot write side by side in different memories
    EveryRank, // each does all, as it does the program's own code
  };

  static Way way_of(const Call& call, const Operands& all);

  // The call must not be empty. This may wait for earlier calls, and for the other ranks.
  RankShares(const Call& call, const Geometry& geometry, std::optional<Way> way = {});

  // Leaves this rank's share, which may be empty.
  void narrow(Call& call, Geometry& geometry) const;

  // Starts to bring each rank what it reads. With `only_reads`, it passes over the containers that the call writes.
  Turn exchange(bool only_reads = false);

  // Where the share's time goes. It may be null.
  [[nodiscard]] const std::shared_ptr<Load>& load() const { return load_; }

  // Whether this rank's total must be joined with the others': between a scan's passes, or after a fold.
  [[nodiscard]] bool joins_totals() const { return joins_totals_; }
  void join_totals();

private:
  // How the call is cut: into units, which follow the rows of the leader if there is one.
  struct Units {
    std::size_t places = 1; // of each
    const Storage* leader = nullptr;
    std::size_t first_byte = 0;
    std::size_t stride = 0; // in bytes
  };

  void take_balance();
  [[nodiscard]] Units units_of(std::size_t places) const;
  // A rank has the places from its border to the next one's.
  [[nodiscard]] std::size_t border(std::size_t rank) const;
  // Sparse rows have none.
  [[nodiscard]] std::optional<std::vector<std::size_t>> key_of_ranges(const Need& need) const;
  [[nodiscard]] bool follows_columns(const Need& need) const;
  [[nodiscard]] bool is_for_all_ranks(const Need& need) const;
  [[nodiscard]] std::vector<ByteRange> ranges_of(const Need& need, std::size_t rank) const;

  Operands all_;
  Way way_;
  std::shared_ptr<const Partition> partition_;
  std::shared_ptr<Load> load_;
  Units units_;
  std::string name_;
  std::shared_ptr<Body> body_;
  bool joins_totals_;
};

// For a call that only this rank makes: waits for the spread containers among its operands.
Turn claim_operands(const Operands& operands);

// Gives spread containers room for what the call needs. Returns the call's operands if there are any.
std::optional<Operands> make_room(Call& call, const Geometry& geometry);

} // namespace asterism::detail
