// What a compiler's debug information says of one function that a skeleton was given.
#pragma once

#include <compare>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

namespace asterism::translator {

struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const Location&) const = default;
};

// Why a function stays on CPUs.
struct Refusal {
  std::string why;
  Location where{}; // with no file, that of the function
};

struct Member;

struct Type {
  enum class Kind { Void, Signed, Unsigned, Real, Address, FunctionAddress, Record, Closure, Array, Unknown };

  Kind kind = Kind::Void;
  std::uint64_t bytes = 0;
  std::string name{}; // of a record, without template arguments
  Location location{};
  std::list<Member> members{}; // with the bases. An array has one, for its element
};

struct Member {
  std::string name;
  std::uint64_t bit_offset;
  std::uint64_t bits; // of a bit field
  Type type;
};

// An instance of asterism::detail::Translatable.
struct Entry {
  std::string key; // the symbol
  Type function;
  std::vector<Type> data; // the result, then what each parameter is or gives access to
};

bool is_key_symbol(const std::string& symbol);

// The encoding is DWARF's.
Type number_of(std::uint64_t encoding, std::uint64_t bytes);
Type array_of(Type element, std::uint64_t bytes);
// From what the key's parameters point to, and from the name of its class.
Entry entry_of(const std::string& key, std::vector<Type> types, const std::string& class_name);

// Those that it is or holds, in the order of their names.
std::vector<Location> closures_in(const Type& type);

// Equal for types whose bytes mean the same.
std::string layout_of(const Type& type);

// Throws a Refusal if the function's state, result or parameters would mean nothing on a device.
void check_types(const Entry& entry);

// The compilers order captures differently, so each is copied from its place on the host to where Clang expects it.
struct Move {
  std::uint64_t to, from, bytes;
};
std::vector<Move> moves_between(const Type& on_host, const Type& in_clang);

} // namespace asterism::translator
