// Wide loads and stores: several consecutive elements in one instruction.
#pragma once

#include <asterism/codelets/common/kernel_shape.hpp>
#include <asterism/codelets/common/sinks.hpp>
#include <asterism/codelets/common/source.hpp>

#include <cstring>
#include <new>

namespace asterism::detail::cuda {

inline constexpr int pack_width = 4;

// As in C, it can be declared with no value and assigned later, whatever constructors its type has.
template <class T>
union Unassigned {
  __device__ Unassigned() {}
  __device__ Unassigned(const T& given) : value(given) {}
  __device__ Unassigned(const Unassigned& other) : value(other.value) {}
  __device__ Unassigned& operator=(const Unassigned& other) {
    ::new (static_cast<void*>(this)) T(other.value);
    return *this;
  }
  __device__ operator const T&() const { return value; }

  T value;
};

template <class T>
using Variable =
    std::conditional_t<std::is_trivially_default_constructible_v<T> && std::is_trivially_copy_assignable_v<T>, T,
                       Unassigned<T>>;

// What each of an array of such has, up to that of the widest instruction.
template <class T>
inline constexpr std::size_t widest_alignment =
    std::max(alignof(T), std::min(wide_bytes, std::size_t{1} << std::countr_zero(sizeof(T))));

template <class T>
struct alignas(widest_alignment<T[pack_width]>) Pack {
  T items[pack_width];
};

// `to` is aligned as an array of such rows would be. The compiler would split a plain store up again.
template <std::size_t Bytes>
__device__ __forceinline__ void store_together(void* to, const void* values) {
  using Word = std::conditional_t<Bytes % 16 == 0, uint4, std::conditional_t<Bytes % 8 == 0, uint2, unsigned>>;
  Word words[Bytes / sizeof(Word)];
  memcpy(words, values, Bytes);
#pragma unroll
  for (unsigned index = 0; index < Bytes / sizeof(Word); ++index) __stwb(static_cast<Word*>(to) + index, words[index]);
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

template <class Value, class Source, class... Readers>
__device__ __forceinline__ void apply_to_pack(Value* values, const Source& source, std::size_t first,
                                              const Readers&... readers) {
#pragma unroll
  for (int step = 0; step < pack_width; ++step) {
    [[maybe_unused]] const auto position = source.grid.template locate<Source::rank>(first + step);
    values[step] = result_of<typename Source::value_type>(source.function, readers(source.grid, position)...);
  }
}

// The source's values from `first`, which is a multiple of pack_width.
template <class Value, class Result, int Rank, class Function, class... Slots>
__device__ __forceinline__ void load_pack(Value* values, const Source<Result, Rank, Function, Slots...>& source,
                                          std::size_t first) {
  apply_to_pack(values, source, first, preload(static_cast<const Slots&>(source).reader, first)...);
}

template <class Source>
inline constexpr unsigned pack_width_of =
    sizeof(typename Source::value_type) <= gpu::largest_batched_element && !Source::writes ? pack_width : 1;

} // namespace asterism::detail::cuda
