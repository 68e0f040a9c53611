// Which ranks have which bytes of a container, once the steps so far have run. Every rank keeps the same record, and so
// knows what to send without being asked.
#pragma once

#include "src/memory/byte_range.hpp"

#include <map>
#include <memory>
#include <vector>

namespace asterism::detail {

// As one of its two ranks sees it.
struct Move {
  bool is_outward;
  std::size_t peer;
  ByteRange bytes;

  bool operator==(const Move&) const = default;
};

// Sorts them, and makes one of those that meet. Two ranks then list the moves between them alike.
void join_moves(std::vector<Move>& moves);

// Copies share their record until one is changed.
class Holdings {
public:
  // At first every rank has all. `own` is the rank that keeps this record.
  Holdings(std::size_t bytes, std::size_t own, std::size_t ranks);

  // These two append the moves in which this rank has a part.
  void bring(std::size_t rank, ByteRange bytes, std::vector<Move>& moves);
  void bring_to_all(ByteRange bytes, std::vector<Move>& moves);
  // That rank writes them, so no other has them any more.
  void give(std::size_t rank, ByteRange bytes);
  // That rank no longer has what it was brought alone.
  void drop_copies(std::size_t rank);

  // These three are about this rank.
  [[nodiscard]] bool has(ByteRange bytes) const;
  [[nodiscard]] bool has_alone(ByteRange bytes) const;
  [[nodiscard]] std::vector<ByteRange> lacking() const;

  // Holdings with the same identity are equal.
  [[nodiscard]] const void* identity() const { return stretches_.get(); }
  [[nodiscard]] std::size_t stretches() const { return stretches_->size(); }
  [[nodiscard]] std::size_t ranks() const { return ranks_; }
  bool operator<(const Holdings& other) const { return *stretches_ < *other.stretches_; }

private:
  struct Holders {
    std::size_t writer = 0;
    std::vector<std::size_t> readers{}; // rising
    bool is_everyone = false;

    [[nodiscard]] bool include(std::size_t rank) const;
    auto operator<=>(const Holders&) const = default;
  };
  using Stretches = std::map<std::size_t, Holders>; // by their ends

  // Gives the stretch that starts there.
  Stretches::iterator cut_at(std::size_t byte);
  template <class Change>
  void change(ByteRange bytes, const Change& of_stretch);
  template <class Test>
  [[nodiscard]] bool all_of(ByteRange bytes, const Test& test) const;

  std::shared_ptr<Stretches> stretches_;
  std::size_t own_;
  std::size_t ranks_;
};

} // namespace asterism::detail
