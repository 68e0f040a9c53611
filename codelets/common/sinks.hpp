// Where a kernel's results go. A sink is a plain pointer, or one of these.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <cstddef>

namespace asterism::detail {

template <class T>
struct StridedSink {
  T* data;
  long step;
};

template <std::size_t Index, class Sink>
struct MemberSlot {
  Sink sink;
};

// Each takes one member of a result.
template <class... Slots>
struct MemberSinks : Slots... {};

inline constexpr std::size_t most_outputs = 8;

// Calls `use` with the members of a struct, pair or tuple.
ASTERISM_ANY_CALLEE
template <std::size_t Count, class Whole, class Use>
ASTERISM_HOST_DEVICE void with_members(const Whole& whole, const Use& use) {
  static_assert(most_outputs == 8);
  if constexpr (Count == 1) {
    const auto& [a] = whole;
    use(a);
  } else if constexpr (Count == 2) {
    const auto& [a, b] = whole;
    use(a, b);
  } else if constexpr (Count == 3) {
    const auto& [a, b, c] = whole;
    use(a, b, c);
  } else if constexpr (Count == 4) {
    const auto& [a, b, c, d] = whole;
    use(a, b, c, d);
  } else if constexpr (Count == 5) {
    const auto& [a, b, c, d, e] = whole;
    use(a, b, c, d, e);
  } else if constexpr (Count == 6) {
    const auto& [a, b, c, d, e, f] = whole;
    use(a, b, c, d, e, f);
  } else if constexpr (Count == 7) {
    const auto& [a, b, c, d, e, f, g] = whole;
    use(a, b, c, d, e, f, g);
  } else {
    const auto& [a, b, c, d, e, f, g, h] = whole;
    use(a, b, c, d, e, f, g, h);
  }
}

ASTERISM_ANY_CALLEE
template <class T, class Value>
ASTERISM_HOST_DEVICE void store(T* out, std::size_t flat, const Value& value) {
  out[flat] = static_cast<T>(value);
}

template <class T, class Value>
ASTERISM_HOST_DEVICE void store(const StridedSink<T>& out, std::size_t flat, const Value& value) {
  store(out.data + static_cast<long>(flat) * out.step, 0, value);
}

template <class... Slots, class Value>
ASTERISM_HOST_DEVICE void store(const MemberSinks<Slots...>& out, std::size_t flat, const Value& value) {
  // All are copied first, since they may refer to the outputs.
  with_members<sizeof...(Slots)>(
      value, [&](const auto... members) { (store(static_cast<const Slots&>(out).sink, flat, members), ...); });
}

} // namespace asterism::detail
