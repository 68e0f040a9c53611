// For each kind of argument: what the runtime is told, and the reader that a kernel gets back. The runtime sees a flat
// list of entries, in which a lazy argument is followed by its own.
#pragma once

#include <asterism/arguments.hpp>
#include <asterism/block.hpp>
#include <asterism/codelets/common/source.hpp>
#include <asterism/scalar.hpp>
#include <asterism/slice.hpp>

#include <algorithm>
#include <cstring>
#include <iterator>

namespace asterism::detail {

template <class T>
RecycledVector<std::byte> to_bytes(const T& value) {
  const auto* bytes = reinterpret_cast<const std::byte*>(std::addressof(value));
  return {bytes, bytes + sizeof(T)};
}

template <class T>
T from_bytes(const void* from) {
  std::array<std::byte, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  return std::bit_cast<T>(bytes);
}

template <class A>
inline constexpr bool is_scalar = false;
template <class T>
inline constexpr bool is_scalar<Scalar<T>> = true;

// A binding with one entry, which for most kinds is a selection of a container.
template <ArgumentKind Kind, class T, int Rank, int Along = all_axes>
struct BindingOf {
  using Element = T;
  static constexpr ArgumentKind kind = Kind;
  static constexpr int rank = Rank;
  static constexpr std::size_t entries = 1;
  static constexpr bool has_regions = Kind == ArgumentKind::Region;
  static constexpr bool element_wise =
      Kind == ArgumentKind::Element || Kind == ArgumentKind::Strided || Kind == ArgumentKind::Index || has_regions;
  // The rank that it gives a call without an output, or 0.
  static constexpr int call_rank = element_wise                                               ? Rank
                                   : Kind == ArgumentKind::Rows || Kind == ArgumentKind::Cols ? 1
                                                                                              : 0;
  static constexpr bool on_cuda = true;

  static constexpr bool suits_rank(int of_call) {
    return Rank == of_call || !(has_regions || Kind == ArgumentKind::Pool || (Kind == ArgumentKind::Index && Rank > 1));
  }

  static void add_types(std::vector<ArgumentType>& types) { types.push_back({Kind, type_info_of<T>(), Rank, Along}); }
  static void describe(const auto& selected, ArgumentList& into) { add_argument(into, selection_of(selected)); }

protected:
  static const T* elements(void* const* data) { return static_cast<const T*>(*data); }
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

  static void describe(const T& value, ArgumentList& into) { into.emplace_back().value = to_bytes(value); }
  template <Device>
  static ValueReader<T> reader(const Argument* /*argument*/, void* const* data) {
    return {from_bytes<T>(*data)};
  }
};

template <class T, int Rank>
struct ElementBinding : BindingOf<ArgumentKind::Element, T, Rank> {
  template <Device>
  static ElementReader<T> reader(const Argument* /*argument*/, void* const* data) {
    return {ElementBinding::elements(data)};
  }
};

template <Dense X>
struct Binding<X> : ElementBinding<typename X::value_type, X::rank> {};

template <class T, bool Writable>
struct Binding<Strided<T, Writable>> : BindingOf<ArgumentKind::Strided, T, 1> {
  template <Device>
  static StridedReader<T> reader(const Argument* argument, void* const* data) {
    return {Binding::elements(data), argument->step};
  }
};

template <ArgumentKind Kind, class T, int Rank, int Along = all_axes>
struct BlockBindingOf : BindingOf<Kind, T, Rank, Along> {
  static constexpr bool suits_rank(int of_call) { return Rank == of_call; }

  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back({.kind = Kind, .element = type_info_of<T>(), .rank = Rank, .along = Along, .is_block = true});
  }
};

template <class T, int Rank, bool Stepped>
struct BlockBinding : BlockBindingOf<ArgumentKind::Strided, T, Rank> {
  template <Device>
  static BlockReader<T, Rank, Stepped> reader(const Argument* argument, void* const* data) {
    return {BlockBinding::elements(data), BlockStrides<Rank, Stepped>::from(argument->layout)};
  }
};

// A block of a vector is a slice, or a strided one.
template <class T, int Rank, bool Stepped>
using BindingOfBlock =
    std::conditional_t<(Rank > 1), BlockBinding<T, Rank, Stepped>,
                       std::conditional_t<Stepped, Binding<Strided<T, false>>, ElementBinding<T, 1>>>;

template <class T, int Rank, bool Writable, bool Stepped>
struct Binding<Block<T, Rank, Writable, Stepped>> : BindingOfBlock<T, Rank, Stepped> {};

template <class T>
struct Binding<Scalar<T>> : BindingOf<ArgumentKind::Scalar, T, 1> {
  template <Device Where>
  static auto reader(const Argument* /*argument*/, void* const* data) {
    if constexpr (Where == Device::Cpu) return ValueReader<T>{*Binding::elements(data)};
    else return ScalarReader<T>{Binding::elements(data)};
  }
};

template <int Rank>
struct Binding<Indices<Rank>> : BindingOf<ArgumentKind::Index, std::size_t, Rank> {
  static void describe(const Indices<Rank>& indices, ArgumentList& into) { into.emplace_back().shape = indices.shape; }
  template <Device>
  static IndexReader<Rank> reader(const Argument* /*argument*/, void* const* /*data*/) {
    return {};
  }
};

template <>
struct Binding<FlatIndex> : BindingOf<ArgumentKind::Place, std::size_t, 0> {
  static void describe(const FlatIndex& /*index*/, ArgumentList& into) { into.emplace_back(); }
  template <Device>
  static IndexReader<1> reader(const Argument* /*argument*/, void* const* /*data*/) {
    return {};
  }
};

template <class T, int Rank>
struct Binding<Selected<ArgumentKind::Whole, T, Rank>> : BindingOf<ArgumentKind::Whole, T, Rank> {
  template <Device>
  static auto reader(const Argument* argument, void* const* data) {
    const T* const all = Binding::elements(data);
    const auto& [a, b, c, d] = argument->shape.extent;
    const std::size_t size = argument->shape.size();
    if constexpr (Rank == 1) return ValueReader<Vec<T>>{{all, size}};
    else if constexpr (Rank == 2) return ValueReader<Mat<T>>{{all, size, a, b}};
    else if constexpr (Rank == 3) return ValueReader<Ten3<T>>{{all, size, {a, b, c}}};
    else return ValueReader<Ten4<T>>{{all, size, {a, b, c, d}}};
  }
};

template <class T>
struct Binding<Selected<ArgumentKind::Rows, T, 2>> : BindingOf<ArgumentKind::Rows, T, 2> {
  template <Device>
  static RowReader<T> reader(const Argument* argument, void* const* data) {
    return {Binding::elements(data), argument->shape.extent[1]};
  }
};

template <class T>
struct Binding<Selected<ArgumentKind::Cols, T, 2>> : BindingOf<ArgumentKind::Cols, T, 2> {
  template <Device>
  static ColReader<T> reader(const Argument* argument, void* const* data) {
    return {Binding::elements(data), argument->shape.extent[0], argument->shape.extent[1]};
  }
};

template <class T, int Rank>
struct Binding<Selected<ArgumentKind::Kept, T, Rank>> : BindingOf<ArgumentKind::Kept, T, Rank> {
  template <Device>
  static KeptReader<T, Rank> reader(const Argument* argument, void* const* data) {
    return {Binding::elements(data), argument->layout};
  }
};

template <class T, int Rank, int Along, Spacing Cells>
struct Binding<RegionOf<T, Rank, Along, Cells>>
    : std::conditional_t<Cells == Spacing::Dense, BindingOf<ArgumentKind::Region, T, Rank, Along>,
                         BlockBindingOf<ArgumentKind::Region, T, Rank, Along>> {
  static void describe(const RegionOf<T, Rank, Along, Cells>& region, ArgumentList& into) {
    Argument& argument = add_argument(into, selection_of(region));
    argument.stencil = stencil_of(region);
    argument.value = to_bytes(pad_of(region));
  }
  template <Device>
  static auto reader(const Argument* argument, void* const* data) {
    constexpr bool is_stepped = Cells == Spacing::SteppedBlock;
    const Layout& layout = argument->layout;
    const T pad = from_bytes<T>(argument->value.data());
    if constexpr (Cells == Spacing::Dense) return RegionReader<T, Rank, Along>{Binding::elements(data), layout, pad};
    else
      return BlockRegionReader<T, Rank, Along, is_stepped>{Binding::elements(data), layout,
                                                           BlockStrides<Rank, is_stepped>::from(layout), pad};
  }
};

template <class A>
struct SharedBinding : std::type_identity<Binding<A>> {};
// Containers and slices of one element type and rank share their kernels.
template <Dense X>
struct SharedBinding<X> : std::type_identity<ElementBinding<typename X::value_type, X::rank>> {};

template <class T, int Rank, bool Writable, bool Stepped>
struct SharedBinding<Block<T, Rank, Writable, Stepped>> : std::type_identity<BindingOfBlock<T, Rank, Stepped>> {};

// Arrays decay, so that they are refused as the pointers they would be.
template <class A>
using BindingFor = typename SharedBinding<std::decay_t<A>>::type;

template <class B, Device Where>
using ReaderOf = decltype(B::template reader<Where>(nullptr, nullptr));

// What the user function receives for that argument.
template <class B>
using ParameterOf = decltype(std::declval<const ReaderOf<B, Device::Cpu>&>()(
    std::declval<const Grid&>(), std::declval<const Position<std::max(B::rank, 1)>&>()));

// The arguments of one function.
template <class... Bindings>
struct BindingList {
  static constexpr std::size_t entries = (Bindings::entries + ... + 0);
  static constexpr bool element_wise = (Bindings::element_wise || ...);
  static constexpr bool has_regions = (Bindings::has_regions || ...);
  static constexpr bool on_cuda = (Bindings::on_cuda && ...);
  static constexpr bool suits_rank([[maybe_unused]] int of_call) { return (Bindings::suits_rank(of_call) && ...); }

  // Without an output, the first element-wise argument gives the shape, and failing that the first rows() or cols().
  static constexpr int call_rank = [] {
    int rank = 0;
    ((rank = rank == 0 && Bindings::element_wise ? Bindings::call_rank : rank), ...);
    ((rank = rank == 0 ? Bindings::call_rank : rank), ...);
    return rank;
  }();

  static void add_types([[maybe_unused]] std::vector<ArgumentType>& types) { (Bindings::add_types(types), ...); }

  static void describe([[maybe_unused]] ArgumentList& into, const auto&... arguments) {
    (Bindings::describe(arguments, into), ...);
  }

  // Calls `use` with a Slot for each.
  template <Device Where, class Use>
  static auto with_slots(const Argument* arguments, void* const* data, const Use& use) {
    return with_slots<Where>(arguments, data, use, std::index_sequence_for<Bindings...>{});
  }

private:
  static constexpr std::size_t entries_before(std::size_t index) {
    std::size_t sum = 0;
    [[maybe_unused]] std::size_t passed = 0;
    ((sum += passed++ < index ? Bindings::entries : 0), ...);
    return sum;
  }

  template <Device Where, class Use, std::size_t... Index>
  static auto with_slots([[maybe_unused]] const Argument* arguments, [[maybe_unused]] void* const* data, const Use& use,
                         std::index_sequence<Index...> /*each*/) {
    return use(Slot<Index, ReaderOf<Bindings, Where>>{
        Bindings::template reader<Where>(arguments + entries_before(Index), data + entries_before(Index))}...);
  }
};

} // namespace asterism::detail
