// Descriptions of portable types, constants and functions, from which OpenCL source is made.
#pragma once

#include <asterism/codelets/common/accessors.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>
#include <typeinfo>

namespace asterism::detail {

struct Definition;

struct TypeInfo {
  const char* builtin = nullptr;          // as a portable function would spell it
  const Definition* definition = nullptr; // of an ASTERISM_STRUCT
  std::size_t bytes = 0;
  std::size_t alignment = 0;
  const std::type_info* id = nullptr; // tells apart the types that are not portable, in the keys of stored models
  bool is_plain_data = false;         // a class whose bytes are a copy of it
  bool is_address = false;            // of a closure's parameter, which then points to such a type
  bool is_emitter = false;            // of a closure's parameter too

  [[nodiscard]] bool portable() const { return builtin != nullptr || definition != nullptr; }
  // The other built-in names are those of structs.
  [[nodiscard]] bool is_number() const { return builtin != nullptr && builtin[0] >= 'a'; }
};

// Whether <stdlib.h> and <math.h> have put C++'s overloads beside C's functions in the global namespace.
struct GlobalOverloads {
  bool of_abs, of_math;
};

// The first of each pair wins if it fits.
std::true_type is_abs_overloaded(double (*)(double), int) noexcept;
std::false_type is_abs_overloaded(int (*)(int), long) noexcept;
std::true_type is_math_overloaded(float (*)(float), int) noexcept;
std::false_type is_math_overloaded(double (*)(double), long) noexcept;

struct Definition {
  enum class Kind { Struct, Typedef, Constant, Function };

  Kind kind;
  const std::type_info* tag;   // a type declared beside it, which tells its namespace
  const char* name;            // for a constant, with its array bounds
  const char* text = "";       // a struct's members, or a function's body
  const char* signature = "";  // a function's result type and parameters, around an @
  TypeInfo type{};             // of a struct, a typedef or a constant's elements
  const void* value = nullptr; // a constant's bytes
  std::size_t value_bytes = 0;
  const char* placeholders = "";        // the template parameters of a generic function
  const Definition* previous = nullptr; // what else of its file it can refer to
  const char* file = "";                // these two are for messages
  int line = 0;
  bool char_is_signed = true;         // in its file. OpenCL's always is
  GlobalOverloads global_overloads{}; // where it stands
};

// Puts a definition at the end of its file's chain.
struct Linked : Definition {
  // Each file has a few hundred of these, which would take seconds to optimise if they were built in place.
  Linked(const Definition*& last, const char* in_file, int at_line, GlobalOverloads overloads, Kind of_kind,
         const std::type_info* its_tag, const char* its_name, const char* its_text, const char* its_signature,
         const char* its_placeholders, TypeInfo (*its_type)() = nullptr, const void* its_value = nullptr,
         std::size_t bytes = 0, bool has_signed_char = std::is_signed_v<char>) noexcept;
};

// One chain for each file, since two files may use one name for different things.
[[maybe_unused]] static const Definition* last_definition = nullptr;

template <class T>
constexpr const char* builtin_name() {
  if constexpr (std::is_enum_v<T>) return builtin_name<std::underlying_type_t<T>>();
  else if constexpr (std::is_same_v<T, bool>) return "bool";
  else if constexpr (std::is_same_v<T, float>) return "float";
  else if constexpr (std::is_same_v<T, double>) return "double";
  else if constexpr (std::is_same_v<T, Vec<char>>) return std::is_signed_v<char> ? "Bytes" : "UnsignedBytes";
  else if constexpr (std::is_same_v<T, Index2D>) return "Index2D";
  else if constexpr (std::is_same_v<T, Index3D>) return "Index3D";
  else if constexpr (std::is_same_v<T, Index4D>) return "Index4D";
  else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    constexpr const char* names[2][4] = {{"uint8_t", "uint16_t", "uint32_t", "uint64_t"},
                                         {"int8_t", "int16_t", "int32_t", "int64_t"}};
    return names[std::is_signed_v<T> ? 1 : 0][std::countr_zero(sizeof(T))];
  } else return nullptr;
}

template <class T>
concept PortableStruct = requires { asterism_struct_definition(std::type_identity<T>{}); };

template <class T>
concept PlainData =
    std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T> && !std::is_pointer_v<T>;

template <class T>
TypeInfo type_info_of() noexcept {
  TypeInfo info{builtin_name<T>(), nullptr, sizeof(T), alignof(T), &typeid(T), PlainData<T> && !std::is_scalar_v<T>};
  if constexpr (PortableStruct<T>) info.definition = asterism_struct_definition(std::type_identity<T>{});
  return info;
}

template <class Struct>
TypeInfo layout_of() noexcept {
  return {nullptr, nullptr, sizeof(Struct), alignof(Struct)};
}

} // namespace asterism::detail
