// Where a kernel's results go. A sink is a plain pointer, or one of these.
#pragma once

#include <asterism/codelets/common/grid.hpp>
#include <asterism/codelets/common/members.hpp>

#include <cstddef>

namespace asterism::detail {

template <class T>
struct StridedSink {
  T* data;
  long step;
};

template <class T, int Rank, bool Stepped>
struct BlockSink {
  T* data;
  BlockStrides<Rank, Stepped> strides;
  std::size_t extent[Rank];
};

template <std::size_t Index, class Sink>
struct MemberSlot {
  Sink sink;
};

// Each takes one member of a result.
template <class... Slots>
struct MemberSinks : Slots... {};

ASTERISM_ANY_CALLEE
template <class T, class Value>
ASTERISM_HOST_DEVICE void store(T* out, std::size_t flat, const Value& value) {
  out[flat] = static_cast<T>(value);
}

template <class T, class Value>
ASTERISM_HOST_DEVICE void store(const StridedSink<T>& out, std::size_t flat, const Value& value) {
  store(out.data + static_cast<long>(flat) * out.step, 0, value);
}

template <class T, int Rank, bool Stepped, class Value>
ASTERISM_HOST_DEVICE void store(const BlockSink<T, Rank, Stepped>& out, std::size_t flat, const Value& value) {
  long offset = 0;
  ASTERISM_UNROLL
  for (int axis = Rank - 1; axis > 0; --axis) {
    offset += static_cast<long>(flat % out.extent[axis]) * out.strides[axis];
    flat /= out.extent[axis];
  }
  store(out.data + offset + static_cast<long>(flat) * out.strides[0], 0, value);
}

template <class... Slots, class Value>
ASTERISM_HOST_DEVICE void store(const MemberSinks<Slots...>& out, std::size_t flat, const Value& value) {
  // All are copied first, since they may refer to the outputs.
  with_members<sizeof...(Slots)>(
      value, [&](const auto... members) { (store(static_cast<const Slots&>(out).sink, flat, members), ...); });
}

} // namespace asterism::detail
