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

class Whereabouts {
public:
  struct Stretch {
    std::size_t end; // it starts where the one before ends
    NodeMask holders;
  };

  // All on the host.
  explicit Whereabouts(std::size_t bytes) : stretches_{{bytes, mask_of_node(host_node)}} {}

  void copy_to(unsigned node, std::size_t first, std::size_t last) {
    change(first, last, ~NodeMask{0}, mask_of_node(node));
  }
  void keep_on(NodeMask nodes, std::size_t first, std::size_t last) { change(first, last, 0, nodes); }

  [[nodiscard]] std::size_t bytes() const { return stretches_.back().end; }
  [[nodiscard]] std::size_t missing_on(unsigned node, std::size_t first, std::size_t last) const;
  [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }

  // A host view, or a call that only CPUs can run.
  void note_host_use(bool writes);
  // Any other call. It is `bound` if it had no choice of device.
  void note_call(bool writes, bool bound);

  // Its last user wrote it and had no choice of place, and may well do so again. Moving it is then a cost of every
  // call.
  [[nodiscard]] bool is_anchored() const { return anchored_; }
  // Its last user wrote it.
  [[nodiscard]] bool is_fresh() const { return fresh_; }
  // Whether the host read the last two results that calls wrote to it. Nothing before the first such call.
  [[nodiscard]] std::optional<bool> returns_to_host() const;

  // The seconds that calls have lost because it stayed where it is.
  double debt = 0;
  // And because it is not pinned.
  double pinning_debt = 0;

private:
  void change(std::size_t first, std::size_t last, NodeMask kept, NodeMask added);

  std::vector<Stretch> stretches_;
  bool anchored_ = true;
  bool fresh_ = true;
  std::optional<bool> last_result_was_read_;
  bool result_before_was_read_ = true;
};

} // namespace asterism::detail
