// Narrows a sink to one line, so that a loop along that finds its cells with no division.
#pragma once

#include <asterism/codelets/common/sinks.hpp>

namespace asterism::detail::cpu {

template <class Sink>
inline constexpr bool has_a_block = false;
template <class T, int Rank, bool Stepped>
inline constexpr bool has_a_block<BlockSink<T, Rank, Stepped>> = true;
template <std::size_t... Index, class... Sinks>
inline constexpr bool has_a_block<MemberSinks<MemberSlot<Index, Sinks>...>> = (has_a_block<Sinks> || ...);

// Each gives a sink whose element 0 is at that position.
template <class T, int Rank>
T* line_from(T* out, const Position<Rank>& start) {
  return out + start.flat;
}

template <class T, int Rank>
StridedSink<T> line_from(const StridedSink<T>& out, const Position<Rank>& start) {
  return {out.data + static_cast<long>(start.flat) * out.step, out.step};
}

template <class T, int Rank, bool Stepped>
auto line_from(const BlockSink<T, Rank, Stepped>& out, const Position<Rank>& start) {
  T* const first = out.data + out.strides.offset_of(start);
  if constexpr (Stepped) return StridedSink<T>{first, out.strides[Rank - 1]};
  else return first;
}

template <std::size_t... Index, class... Sinks, int Rank>
auto line_from(const MemberSinks<MemberSlot<Index, Sinks>...>& out, const Position<Rank>& start) {
  return MemberSinks<MemberSlot<Index, decltype(cpu::line_from(Sinks{}, start))>...>{
      {cpu::line_from(static_cast<const MemberSlot<Index, Sinks>&>(out).sink, start)}...};
}

} // namespace asterism::detail::cpu
