// Containers in NumPy's and ParaView's files. A save replaces its file only once the new one is complete.
#pragma once

#include <asterism/algorithm.hpp>
#include <asterism/detail/array_files.hpp>

namespace asterism {
namespace detail {

template <class T>
constexpr NumberType number_type_of() {
  constexpr bool is_complex = HasAPortableTwin<T> || std::is_same_v<T, Complex> || std::is_same_v<T, ComplexF>;
  static_assert(is_complex || (std::is_arithmetic_v<T> && sizeof(T) <= 8),
                "a file holds integers, bools, floats, doubles or complex numbers; save a struct's members one by one");
  return {is_complex                    ? 'c'
          : std::is_same_v<T, bool>     ? 'b'
          : std::is_floating_point_v<T> ? 'f'
          : std::is_signed_v<T>         ? 'i'
                                        : 'u',
          sizeof(T)};
}

template <class T>
struct ComponentOf : std::type_identity<T> {};
template <class T, std::size_t Count>
struct ComponentOf<std::array<T, Count>> : std::type_identity<T> {};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class In, class T = ValueOf<In>>
SavedArray saved_array(std::string name, const In& in) {
  constexpr NumberType type = number_type_of<typename ComponentOf<T>::type>();
  SavedArray array{std::move(name), type, sizeof(T) / type.bytes, shape_of_inputs(in), {}};
  const auto open = [&](const Selection& all) {
    if (const std::shared_ptr<void> view = open_on_rank(all, is_collective() ? 0 : cluster::rank()))
      array.elements = {view, static_cast<const T*>(view.get()) + all.first()};
  };
  if constexpr (Dense<In>) open(selection_of(in));
  else open(selection_of(Steps::near("save_vti", {}, in).copy_of(in)));
  return array;
}

template <class In, class... Others>
void list_fields(std::vector<SavedArray>& fields, std::string_view name, const In& in, const Others&... others) {
  static_assert(rank_of_inputs<In> >= 1 && rank_of_inputs<In> <= 3, "a .vti file holds containers of 1 to 3 axes");
  static_assert(sizeof...(Others) % 2 == 0, "save_vti() takes a name before each container");
  fields.push_back(saved_array(std::string(name), in));
  if constexpr (sizeof...(Others) > 0) list_fields(fields, others...);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

// The file may have either byte order and axis order, and any type of number, if every value converts exactly.
template <detail::OwnContainer Container>
[[nodiscard]] Container load_npy(const std::filesystem::path& path) {
  using T = typename Container::value_type;
  Container container;
  adopt(container, detail::read_npy(path, detail::number_type_of<T>(), Container::rank));
  return container;
}

namespace qualified {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// These two take any element-wise argument, and wait for it.
template <class In>
void save_npy(const std::filesystem::path& path, const In& in) {
  const auto all = detail::Steps::near("save_npy", {}, in).in_memory(in);
  detail::write_npy(path, detail::number_type_of<detail::ValueOf<In>>(), detail::shape_of_inputs(in),
                    selection_of(all));
}

// save_vti(path, "name", container, "other", another): all have one shape, whose last axis is x.
template <class In, class... Others>
void save_vti(const std::filesystem::path& path, std::string_view name, const In& in, const Others&... others) {
  std::vector<detail::SavedArray> fields;
  detail::list_fields(fields, name, in, others...);
  detail::write_vti(path, fields);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace qualified
} // namespace asterism
