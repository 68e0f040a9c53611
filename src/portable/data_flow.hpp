// Where the calls in one fused kernel, its members, find their arguments and leave their outputs.
#pragma once

#include <compare>
#include <cstddef>
#include <vector>

namespace asterism::detail::portable {

struct DataFlow {
  struct Argument {
    std::size_t member, index;

    auto operator<=>(const Argument&) const = default;
  };

  struct InBuffer {
    Argument argument;
    std::size_t buffer;

    auto operator<=>(const InBuffer&) const = default;
  };

  // An element that an earlier member has made at the same position, and that so need not pass through memory.
  struct Forwarded {
    Argument argument, output;

    auto operator<=>(const Forwarded&) const = default;
  };

  std::size_t buffers = 0;
  // An output is among these two if its call leaves a border as it was.
  std::vector<InBuffer> loads;
  std::vector<Forwarded> forwards;
  // An output is not among these if nothing after the kernel needs it.
  std::vector<InBuffer> stores;

  auto operator<=>(const DataFlow&) const = default;
};

} // namespace asterism::detail::portable
