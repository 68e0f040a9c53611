// Wide loads and stores: several consecutive elements in one instruction.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/common/sinks.hpp>
#include <asterism/codelets/common/source.hpp>

#include <cstring>

namespace asterism::detail::cuda {

inline constexpr int pack_width = 4;

// Room for values whose type may have a constructor, which shared memory does not allow.
template <class T, int Count, std::size_t Alignment = alignof(T)>
struct alignas(Alignment) Cells {
  unsigned char bytes[Count * sizeof(T)];

  __device__ T& operator[](unsigned index) { return reinterpret_cast<T*>(bytes)[index]; }
};

// A variable that is assigned later, of a type that may have no default constructor.
template <class T>
union Unassigned {
  __host__ __device__ Unassigned() {}
  T value;
};

// A value in host memory, or none, as a kernel's parameter.
template <class T>
struct Carry {
  Unassigned<T> total;
  bool present = false;
};

template <class T>
Carry<T> carry_of(const T* value) {
  Carry<T> carry;
  carry.present = value != nullptr;
  if (value) carry.total.value = *value;
  else std::memset(static_cast<void*>(&carry.total), 0, sizeof(T)); // so that equal launches have equal bytes
  return carry;
}

// The alignment that every pack of an array has, up to that of the widest instruction.
template <class T>
inline constexpr std::size_t pack_alignment =
    std::max(alignof(T), std::min<std::size_t>(16, std::size_t{1} << std::countr_zero(sizeof(T) * pack_width)));

template <class T>
struct alignas(pack_alignment<T>) Pack {
  T items[pack_width];
};

// `to` is aligned as an array of such rows would be. The compiler would split a plain store up again.
template <class T, int Count>
__device__ void store_together(T* to, const T (&values)[Count]) {
  if constexpr (Count > 1 && sizeof values % wide_bytes == 0) {
    uint4 words[sizeof values / wide_bytes];
    memcpy(words, values, sizeof values);
#pragma unroll
    for (unsigned index = 0; index < sizeof values / wide_bytes; ++index)
      __stwb(reinterpret_cast<uint4*>(to) + index, words[index]);
  } else {
#pragma unroll
    for (int index = 0; index < Count; ++index) to[index] = values[index];
  }
}

template <class T, int Count>
__device__ void store_row(T* out, std::size_t flat, const T (&values)[Count]) {
  store_together(out + flat, values);
}

template <class Sink, class T, int Count>
__device__ void store_row(const Sink& out, std::size_t flat, const T (&values)[Count]) {
#pragma unroll
  for (int index = 0; index < Count; ++index) store(out, flat + index, values[index]);
}

template <class T>
struct PackReader {
  static constexpr Needs needs = Needs::FlatIndex;
  Pack<T> pack;
  std::size_t first;

  template <int Rank>
  __device__ const T& operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return pack.items[position.flat - first];
  }
};

template <class Reader>
__device__ const Reader& preload(const Reader& reader, std::size_t /*first*/) {
  return reader;
}

template <class T>
  requires(sizeof(T) <= gpu::largest_batched_element)
__device__ PackReader<T> preload(const ElementReader<T>& reader, std::size_t first) {
  return {*reinterpret_cast<const Pack<T>*>(reader.data + first), first};
}

template <class Result, class Function, std::size_t... Index, class... Readers>
__device__ auto lazy_reader(const Function& function, std::index_sequence<Index...> /*each*/,
                            const Readers&... readers) {
  return LazyReader<Result, Function, Slot<Index, Readers>...>{{readers}..., function};
}

template <class Result, class Function, class... Slots>
__device__ auto preload(const LazyReader<Result, Function, Slots...>& lazy, [[maybe_unused]] std::size_t first) {
  return lazy_reader<Result>(lazy.function, std::index_sequence_for<Slots...>{},
                             preload(static_cast<const Slots&>(lazy).reader, first)...);
}

template <class Source, class... Readers>
__device__ auto apply_to_pack(const Source& source, std::size_t first, const Readers&... readers) {
  using Result = typename Source::value_type;
  const auto at = [&](int step) {
    [[maybe_unused]] const auto position = source.grid.template locate<Source::rank>(first + step);
    return result_of<Result>(source.function, readers(source.grid, position)...);
  };
  static_assert(pack_width == 4);
  return Pack<Result>{{at(0), at(1), at(2), at(3)}};
}

// The source's values from `first`, which is a multiple of pack_width.
template <class Result, int Rank, class Function, class... Slots>
__device__ Pack<Result> load_pack(const Source<Result, Rank, Function, Slots...>& source, std::size_t first) {
  return apply_to_pack(source, first, preload(static_cast<const Slots&>(source).reader, first)...);
}

template <class Source>
inline constexpr bool packs_well = sizeof(typename Source::value_type) <= gpu::largest_batched_element;

__device__ inline std::size_t lesser(std::size_t a, std::size_t b) { return a < b ? a : b; }

} // namespace asterism::detail::cuda
