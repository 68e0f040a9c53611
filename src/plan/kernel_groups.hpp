// How a device fuses successive calls: one kernel runs a group of them at each position, and what one makes for the
// next stays in a register. A call that is left over may be a group of its own, for the sake of a kernel that has its
// extents as constants. It reads no clock and knows nothing of StarPU.
#pragma once

#include "src/plan/batch_situation.hpp"
#include "src/portable/data_flow.hpp"

#include <string_view>
#include <typeindex>

namespace asterism::detail {

// What the calls with one signature share.
struct KernelProfile {
  // One that has a container.
  struct Argument {
    std::size_t index, operand;
    std::type_index element;
    std::size_t first_byte;
    ByteRange reach;           // of all the call's arguments in that container
    bool is_pointwise = false; // a position uses only its own element
    bool read = false;
    bool written = false;
    bool is_whole_container = false;
    bool replaces_its_reach = false; // the call needs nothing of what the container held
  };

  struct Positions {
    std::vector<std::size_t> extents;
    std::size_t first = 0, last = 0;

    bool operator==(const Positions&) const = default;
  };

  std::string_view obstacle{}; // to any fusion
  Positions positions{};
  bool folds = false;
  bool gains_from_constants = false; // whatever the obstacle
  std::size_t value_bytes = 0;
  std::vector<Argument> arguments{};
};

struct KernelGroup {
  struct Buffer {
    std::size_t container, first_byte;
    // The kernel writes all of the container to other memory, since some of its positions still need the old elements.
    bool is_second = false;

    bool operator==(const Buffer&) const = default;
  };

  [[nodiscard]] std::size_t end_call() const { return first_call + calls; }

  std::size_t first_call = 0;
  std::size_t calls = 0;
  portable::DataFlow flow{};
  std::vector<Buffer> buffers{};
  double saving = 0; // the part of the calls' time that it is expected to spare
};

struct KernelGroups {
  std::vector<KernelGroup> groups;
  // For each call, why it is not fused with the one before. Empty if it is, and for the first.
  std::vector<std::string_view> obstacles;
};

// The groups that move the fewest bytes, with each launch counted as some. `is_dropped` says of each container whether
// nothing can use it after these calls.
KernelGroups group_into_kernels(std::span<const KernelProfile> profiles, std::span<const BatchCall> calls,
                                const std::vector<bool>& is_dropped);

} // namespace asterism::detail
