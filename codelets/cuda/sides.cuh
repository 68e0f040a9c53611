// What a fold of pairs keeps in shared memory: one step of the side that all lines of a block walk.
#pragma once

#include <asterism/codelets/cuda/packs.cuh>

namespace asterism::detail::cuda {

// An argument that is not kept.
template <int Axis, std::size_t Slots, class OfSource>
struct SideValue {
  template <class AnyPosition>
  __device__ void load(const OfSource& /*slot*/, const Grid& /*grid*/, const AnyPosition& /*position*/) {}

  template <class AnyPosition>
  __device__ decltype(auto) read(const OfSource& slot, const Grid& grid, const AnyPosition& position) const {
    return slot.reader(grid, position);
  }
};

template <int Axis, std::size_t Slots, std::size_t Index, class Reader>
  requires(sizeof(typename SideReader<Axis, Reader>::Value) * Slots * line_block <= gpu::most_staged_bytes &&
           std::is_trivially_copyable_v<typename SideReader<Axis, Reader>::Value>)
struct SideValue<Axis, Slots, Slot<Index, SideReader<Axis, Reader>>> {
  using OfSource = Slot<Index, SideReader<Axis, Reader>>;
  using Value = typename SideReader<Axis, Reader>::Value;

  __device__ void load(const OfSource& slot, const Grid& grid, const Position<2>& position) {
    value = slot.reader(grid, position);
  }

  __device__ const Value& read(const OfSource& /*slot*/, const Grid& /*grid*/, const Position<2>& /*position*/) const {
    return value;
  }

  Variable<Value> value;
};

template <int Axis, class... Slots>
struct SideValues : SideValue<Axis, sizeof...(Slots), Slots>... {};

template <int Axis, class Source>
struct Side;

// It is aligned as far as its size allows, so that one instruction loads several arguments.
template <int Axis, class Result, int Rank, class Function, class... Slots>
struct alignas(widest_alignment<SideValues<Axis, Slots...>>) Side<Axis, Source<Result, Rank, Function, Slots...>>
    : SideValues<Axis, Slots...> {
  using Whole = Source<Result, Rank, Function, Slots...>;

  __device__ static Side at([[maybe_unused]] const Whole& source, [[maybe_unused]] const Position<Rank>& position) {
    Side side;
    (static_cast<SideValue<Axis, sizeof...(Slots), Slots>&>(side).load(source, source.grid, position), ...);
    return side;
  }

  __device__ Result value_of(const Whole& source, [[maybe_unused]] const Position<Rank>& position) const {
    return result_of<Result>(source.function, static_cast<const SideValue<Axis, sizeof...(Slots), Slots>&>(*this).read(
                                                  source, source.grid, position)...);
  }
};

} // namespace asterism::detail::cuda
