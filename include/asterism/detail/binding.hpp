// For each kind of argument: what the runtime is told, and the reader that a kernel gets back.
#pragma once

#include <asterism/arguments.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>

namespace asterism::detail {

template <class T>
std::vector<std::byte> to_bytes(const T& value) {
  const auto* bytes = reinterpret_cast<const std::byte*>(std::addressof(value));
  return {bytes, bytes + sizeof(T)};
}

template <class T>
T from_bytes(const void* from) {
  std::array<std::byte, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  return std::bit_cast<T>(bytes);
}

template <class T, int Rank>
Argument describe_container(const Container<T, Rank>& container) {
  return {storage_of(container), shape_of(container), {}, {}};
}

template <ArgumentKind Kind, class T, int Rank, int Along = all_axes>
struct BindingOf {
  using Element = T;
  static constexpr ArgumentKind kind = Kind;
  static constexpr int rank = Rank;
  // The rank that it gives a call without an output, or 0.
  static constexpr int call_rank = Kind == ArgumentKind::Value || Kind == ArgumentKind::Whole ? 0
                                   : Kind == ArgumentKind::Rows                               ? 1
                                                                                              : Rank;
  static constexpr bool element_wise = call_rank != 0 && Kind != ArgumentKind::Rows;
  static constexpr bool reads_coordinates = Kind == ArgumentKind::Region || (Kind == ArgumentKind::Index && Rank > 1);

  static ArgumentType type() { return {Kind, type_info_of<T>(), Rank, Along}; }
};

template <class T>
concept RefersToHostMemory = std::is_pointer_v<T> || std::ranges::enable_borrowed_range<T> ||
                             std::contiguous_iterator<T> || !std::is_same_v<std::unwrap_reference_t<T>, T>;

template <class T>
struct Binding : BindingOf<ArgumentKind::Value, T, 0> {
  static_assert(!RefersToHostMemory<T>,
                "pointers and spans are refused as arguments: put the data in a container and pass ast::whole(it)");
  static_assert(std::is_trivially_copyable_v<T>,
                "an argument must be a container, a wrapper such as ast::whole, or a trivially copyable value");

  static Argument describe(const T& value) { return {nullptr, {}, {}, to_bytes(value)}; }
  static ValueReader<T> reader(const Argument& argument, void* /*data*/) {
    return {from_bytes<T>(argument.value.data())};
  }
};

template <class T, int Rank>
struct ElementBinding : BindingOf<ArgumentKind::Element, T, Rank> {
  static ElementReader<T> reader(const Argument& /*argument*/, void* data) { return {static_cast<const T*>(data)}; }
};

template <AnyContainer C>
struct Binding<C> : ElementBinding<typename C::value_type, container_rank<C>> {
  static Argument describe(const C& container) { return describe_container(container); }
};

template <class C>
struct Binding<Flat<C>> : ElementBinding<typename C::value_type, 1> {
  static Argument describe(const Flat<C>& flat) {
    return {storage_of(*flat.container), {1, {flat.container->size()}}, {}, {}};
  }
};

template <int Rank>
struct Binding<Indices<Rank>> : BindingOf<ArgumentKind::Index, std::size_t, Rank> {
  static Argument describe(const Indices<Rank>& indices) { return {nullptr, indices.shape, {}, {}}; }
  static IndexReader<Rank> reader(const Argument& /*argument*/, void* /*data*/) { return {}; }
};

template <class T, int Rank>
struct Binding<Whole<T, Rank>> : BindingOf<ArgumentKind::Whole, T, Rank> {
  static Argument describe(const Whole<T, Rank>& whole) { return describe_container(*whole.container); }
  static auto reader(const Argument& argument, void* data) {
    const auto* elements = static_cast<const T*>(data);
    const auto& [a, b, c, d] = argument.shape.extent;
    const std::size_t size = argument.shape.size();
    if constexpr (Rank == 1) return ValueReader<Vec<T>>{{elements, size}};
    else if constexpr (Rank == 2) return ValueReader<Mat<T>>{{elements, size, a, b}};
    else if constexpr (Rank == 3) return ValueReader<Ten3<T>>{{elements, size, {a, b, c}}};
    else return ValueReader<Ten4<T>>{{elements, size, {a, b, c, d}}};
  }
};

template <class T>
struct Binding<Rows<T>> : BindingOf<ArgumentKind::Rows, T, 2> {
  static Argument describe(const Rows<T>& rows) { return describe_container(*rows.container); }
  static RowReader<T> reader(const Argument& argument, void* data) {
    return {static_cast<const T*>(data), argument.shape.extent[1]};
  }
};

template <class T, int Rank, int Along>
struct Binding<RegionOf<T, Rank, Along>> : BindingOf<ArgumentKind::Region, T, Rank, Along> {
  static Argument describe(const RegionOf<T, Rank, Along>& region) {
    return {storage_of(container_of(region)), shape_of(container_of(region)), stencil_of(region),
            to_bytes(pad_of(region))};
  }
  static RegionReader<T, Rank, Along> reader(const Argument& argument, void* data) {
    return {static_cast<const T*>(data), argument.layout, from_bytes<T>(argument.value.data())};
  }
};

// Arrays decay, so that they are refused as the pointers they would be.
template <class A>
using BindingFor = Binding<std::decay_t<A>>;

template <class B>
using ReaderOf = decltype(B::reader(std::declval<const Argument&>(), nullptr));

// What the user function receives for that argument.
template <class B>
using ParameterOf = decltype(std::declval<const ReaderOf<B>&>()(std::declval<const Grid&>(),
                                                                std::declval<const Position<std::max(B::rank, 1)>&>()));

template <class Out>
inline constexpr bool is_output = AnyContainer<Out> && !std::is_const_v<Out>;
template <class C>
inline constexpr bool is_output<Flat<C>> = !std::is_const_v<C>;
template <class C>
inline constexpr bool is_output<const Flat<C>> = !std::is_const_v<C>;

// Without an output, the first element-wise argument gives the shape, and failing that the first rows().
template <class... Bindings>
constexpr int rank_without_output() {
  int rank = 0;
  ((rank = rank == 0 && Bindings::element_wise ? Bindings::rank : rank), ...);
  ((rank = rank == 0 ? Bindings::call_rank : rank), ...);
  return rank;
}

} // namespace asterism::detail
