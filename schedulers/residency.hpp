// Where a container's bytes will be once the calls so far have run, and how the program tends to use it. It only guides
// the planner: StarPU knows the truth.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace asterism::detail {

// Memory nodes are numbered as in StarPU.
inline constexpr unsigned host_node = 0;

using NodeMask = std::uint64_t;

constexpr NodeMask mask_of_node(unsigned node) { return NodeMask{1} << node; }

// Whether the host reads results: those written to one container, or those of one function.
class ReadingHabit {
public:
  void note_result() {
    read_the_one_before_ = read_the_last_.value_or(true);
    read_the_last_ = false;
  }
  void note_read() {
    if (read_the_last_.has_value()) read_the_last_ = true;
  }

  // Whether it read the last two. Nothing before the first.
  [[nodiscard]] std::optional<bool> expects_read() const {
    return read_the_last_.has_value() ? std::optional(*read_the_last_ && read_the_one_before_) : std::nullopt;
  }

private:
  std::optional<bool> read_the_last_;
  bool read_the_one_before_ = true;
};

class Residency {
public:
  struct Stretch {
    std::size_t end; // it starts where the one before ends
    NodeMask holders;
  };

  // All on the host.
  explicit Residency(std::size_t bytes) : stretches_{{bytes, mask_of_node(host_node)}} {}

  void copy_to(unsigned node, std::size_t first, std::size_t last) {
    change(first, last, ~NodeMask{0}, mask_of_node(node));
  }
  void keep_on(NodeMask nodes, std::size_t first, std::size_t last) { change(first, last, 0, nodes); }

  [[nodiscard]] std::size_t bytes() const { return stretches_.back().end; }
  [[nodiscard]] std::size_t missing_on(unsigned node, std::size_t first, std::size_t last) const;
  [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }

  // As if the container had only those bytes.
  [[nodiscard]] Residency part(std::size_t first, std::size_t last) const;

  // The places at which a merge of tiles would move bytes, or lose a device's copy.
  [[nodiscard]] std::vector<std::size_t> seams() const;

  // A host view, or a call that only CPUs can run.
  void note_host_use(bool writes);
  // Any other call. It is `bound` if it had no choice of device. Its function's habit must outlive this.
  void note_call(bool writes, bool bound, ReadingHabit* of_function = nullptr);

  // Its last user wrote it and had no choice of place, and may well do so again. Moving it is then a cost of every
  // call.
  [[nodiscard]] bool is_anchored() const { return anchored_; }
  // Its last user wrote it.
  [[nodiscard]] bool is_fresh() const { return fresh_; }
  [[nodiscard]] std::optional<bool> returns_to_host() const { return habit_.expects_read(); }

  void carry(std::optional<double> new_debt, std::optional<double> new_pinning_debt) {
    debt = new_debt.value_or(debt);
    pinning_debt = new_pinning_debt.value_or(pinning_debt);
  }

  // The seconds that calls have lost because it stayed where it is.
  double debt = 0;
  // And because it is not pinned.
  double pinning_debt = 0;

private:
  void change(std::size_t first, std::size_t last, NodeMask kept, NodeMask added);

  std::vector<Stretch> stretches_;
  bool anchored_ = true;
  bool fresh_ = true;
  ReadingHabit habit_;
  ReadingHabit* writers_habit_ = nullptr;
};

} // namespace asterism::detail
