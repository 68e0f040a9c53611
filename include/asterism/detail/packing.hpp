// Turns the values that travel between ranks into bytes, and back.
#pragma once

#include <asterism/detail/container.hpp>

#include <cstring>
#include <functional>
#include <ranges>
#include <span>
#include <tuple>
#include <variant>

namespace asterism::detail {

using Parcel = std::vector<std::byte>;

template <class T, template <class...> class Template>
inline constexpr bool is_made_from = false;
template <template <class...> class Template, class... Parameters>
inline constexpr bool is_made_from<Template<Parameters...>, Template> = true;

template <class T>
concept PairOrTuple = is_made_from<T, std::pair> || is_made_from<T, std::tuple>;

template <class T>
concept OwnContainer = std::derived_from<T, Container<typename T::value_type, T::rank>> &&
                       sizeof(T) == sizeof(Container<typename T::value_type, T::rank>);

// A class that derives from a standard container has no such parameter, and may have further members.
template <class T>
inline constexpr bool takes_allocator = false;
template <template <class...> class Template, class... Parameters>
inline constexpr bool takes_allocator<Template<Parameters...>> = (is_made_from<Parameters, std::allocator> || ...);

template <class T>
concept OrderHasState = !std::is_empty_v<typename T::key_compare> || !std::is_empty_v<typename T::hasher> ||
                        !std::is_empty_v<typename T::key_equal>;

template <class T>
concept HoldsAnAddress = std::is_pointer_v<T> || std::input_or_output_iterator<T> || std::ranges::view<T> ||
                         is_made_from<T, std::reference_wrapper> || requires(const T& part) { selection_of(part); } ||
                         requires(const T& error_code) { error_code.category(); };

template <class T>
constexpr bool can_travel();

// Of a value that travels as its bytes.
template <class T>
inline constexpr bool parts_can_travel = true;
template <class T, std::size_t Size>
inline constexpr bool parts_can_travel<std::array<T, Size>> = can_travel<T>();
template <class... Choices>
inline constexpr bool parts_can_travel<std::variant<Choices...>> = (can_travel<Choices>() && ...);

// A string or a standard container.
template <class T>
concept Collection =
    takes_allocator<T> && !OrderHasState<T> && std::ranges::sized_range<T> && std::default_initializable<T> &&
    requires(T all, typename T::value_type one) { all.insert(all.end(), std::move(one)); };

template <class T>
concept ContiguousNumbers = Collection<T> && std::ranges::contiguous_range<T> &&
                            (std::is_arithmetic_v<typename T::value_type> || std::is_enum_v<typename T::value_type>) &&
                            requires(T all) { all.resize(1); };

// Whether a value means the same on another rank. An address inside a struct cannot be seen.
template <class T>
constexpr bool can_travel() {
  if constexpr (is_made_from<T, std::optional> || Collection<T>) return can_travel<typename T::value_type>();
  else if constexpr (PairOrTuple<T>)
    return []<std::size_t... Index>(std::index_sequence<Index...> /*each*/) {
      return (can_travel<std::remove_const_t<std::tuple_element_t<Index, T>>>() && ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
  else if constexpr (OwnContainer<T>) return true;
  else return std::is_trivially_copyable_v<T> && !HoldsAnAddress<T> && parts_can_travel<T>;
}

inline void pack_bytes(const void* data, std::size_t bytes, Parcel& into) {
  if (bytes == 0) return;
  into.resize(into.size() + bytes);
  std::memcpy(into.data() + (into.size() - bytes), data, bytes);
}

inline void unpack_bytes(void* data, std::size_t bytes, std::span<const std::byte>& from) {
  if (bytes > 0) std::memcpy(data, from.data(), bytes);
  from = from.subspan(bytes);
}

template <class T>
void pack(const T& value, Parcel& into) {
  if constexpr (is_made_from<T, std::optional>) {
    detail::pack(value.has_value(), into);
    if (value) detail::pack(*value, into);
  } else if constexpr (PairOrTuple<T>) {
    std::apply([&](const auto&... members) { (detail::pack(members, into), ...); }, value);
  } else if constexpr (OwnContainer<T>) {
    detail::pack(selection_of(value).shape(), into);
    pack_bytes(value.read().data(), value.size() * sizeof(typename T::value_type), into);
  } else if constexpr (Collection<T>) {
    detail::pack(static_cast<std::size_t>(value.size()), into);
    if constexpr (ContiguousNumbers<T>) pack_bytes(value.data(), value.size() * sizeof(typename T::value_type), into);
    else
      for (const auto& element : value) detail::pack<typename T::value_type>(element, into);
  } else {
    static_assert(std::is_trivially_copyable_v<T>);
    pack_bytes(std::addressof(value), sizeof(T), into);
  }
}

// Takes a value from the front.
template <class T>
T unpack(std::span<const std::byte>& from) {
  if constexpr (is_made_from<T, std::optional>) {
    return detail::unpack<bool>(from) ? T(std::in_place, detail::unpack<typename T::value_type>(from)) : T();
  } else if constexpr (PairOrTuple<T>) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...> /*each*/) {
      return T{detail::unpack<std::remove_const_t<std::tuple_element_t<Index, T>>>(from)...};
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
  } else if constexpr (OwnContainer<T>) {
    const auto shape = detail::unpack<Shape>(from);
    const auto zero = all_zero<typename T::value_type>();
    T container;
    adopt(container, {make_storage(shape, sizeof(zero), std::addressof(zero)), shape});
    unpack_bytes(container.write().data(), shape.size() * sizeof(zero), from);
    return container;
  } else if constexpr (Collection<T>) {
    T all;
    const auto count = detail::unpack<std::size_t>(from);
    if constexpr (ContiguousNumbers<T>) {
      all.resize(count);
      unpack_bytes(all.data(), count * sizeof(typename T::value_type), from);
    } else {
      for (std::size_t left = count; left > 0; --left)
        all.insert(all.end(), detail::unpack<typename T::value_type>(from));
    }
    return all;
  } else {
    std::array<std::byte, sizeof(T)> bytes{};
    unpack_bytes(bytes.data(), sizeof(T), from);
    return std::bit_cast<T>(bytes);
  }
}

template <class T>
Parcel packed(const T& value) {
  Parcel parcel;
  detail::pack(value, parcel);
  return parcel;
}

template <class T>
T unpacked(std::span<const std::byte> parcel) {
  return detail::unpack<T>(parcel);
}

} // namespace asterism::detail
