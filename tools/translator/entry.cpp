#include "tools/translator/entry.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <map>
#include <set>

namespace asterism::translator {
namespace {

// Gives an empty text if there is no such part.
std::string what_cannot_move(const Type& type, const std::string& path) {
  using enum Type::Kind;
  const std::string where = path.empty() ? "" : " in `" + path + "`";
  if (type.kind == Address || type.kind == FunctionAddress) return "a pointer or reference" + where;
  if (type.kind == Unknown) return "an object with virtual functions or of unknown layout" + where;
  if ((type.kind == Signed || type.kind == Unsigned || type.kind == Real) && type.bytes > 8)
    return "a number of over 64 bits" + where;
  std::set<std::string> names;
  for (const Member& member : type.members) {
    // Clang orders a pack's members by their first use, and its debug information does not tell which is which.
    if (type.kind == Closure && !member.name.empty() && !names.insert(member.name).second)
      return "the pack `" + member.name + "`, rather than a std::tuple of it";
    // The standard library's own names would only confuse.
    const bool is_named = !member.name.empty() && !member.name.starts_with('_');
    const std::string inner = !is_named ? path : path.empty() ? member.name : path + "." + member.name;
    if (std::string what = what_cannot_move(member.type, inner); !what.empty()) return what;
  }
  return "";
}

bool holds_a_closure(const Type& type) {
  // A struct without a name looks like one, unless it has a bit field.
  if (type.kind == Type::Kind::Closure &&
      std::ranges::any_of(type.members, [](const Member& member) { return member.bits > 0; }))
    return false;
  return type.kind == Type::Kind::Closure ||
         (type.kind == Type::Kind::Record &&
          std::ranges::any_of(type.members, [](const Member& member) { return holds_a_closure(member.type); }));
}

bool is_empty(const Type& type) {
  return (type.kind == Type::Kind::Record || type.kind == Type::Kind::Closure) &&
         std::ranges::all_of(type.members, [](const Member& member) { return is_empty(member.type); });
}

struct Field {
  std::uint64_t offset, bytes;
  std::string layout;
};

void add_fields(const Type& type, const std::string& path, std::uint64_t offset, std::map<std::string, Field>& fields) {
  if (is_empty(type)) return;
  if (!holds_a_closure(type)) {
    fields[path] = {offset, type.bytes, layout_of(type)};
    return;
  }
  for (int bases = 0; const Member& member : type.members) {
    if (member.bits > 0) throw Refusal{"it holds a lambda beside the bit field `" + member.name + "`"};
    add_fields(member.type, path + "." + (member.name.empty() ? std::to_string(bases++) : member.name),
               offset + member.bit_offset / 8, fields);
  }
}

} // namespace

bool is_key_symbol(const std::string& symbol) {
  return symbol.starts_with("_ZN8asterism6detail12TranslatableI") && symbol.find("E3keyE") != std::string::npos &&
         symbol.find('.', symbol.rfind("E3keyE")) == std::string::npos;
}

Type number_of(std::uint64_t encoding, std::uint64_t bytes) {
  switch (encoding) {
  case llvm::dwarf::DW_ATE_complex_float: return array_of({Type::Kind::Real, bytes / 2}, bytes);
  case llvm::dwarf::DW_ATE_float: return {Type::Kind::Real, bytes};
  case llvm::dwarf::DW_ATE_signed:
  case llvm::dwarf::DW_ATE_signed_char: return {Type::Kind::Signed, bytes};
  default: return {Type::Kind::Unsigned, bytes};
  }
}

Type array_of(Type element, std::uint64_t bytes) {
  if (element.kind == Type::Kind::Array) return {Type::Kind::Array, bytes, "", {}, std::move(element.members)};
  return {Type::Kind::Array, bytes, "", {}, {{"", 0, 0, std::move(element)}}};
}

Entry entry_of(const std::string& key, std::vector<Type> types, const std::string& class_name) {
  Entry entry{key, std::move(types.at(0)), {types.begin() + 1, types.end()}};
  // Clang gives a lambda's column only in such names.
  llvm::SmallVector<llvm::StringRef> found;
  if (entry.function.kind == Type::Kind::Closure &&
      llvm::Regex(R"(^Translatable<\(lambda at [^,]*:[0-9]+:([0-9]+)\))").match(class_name, &found))
    found[1].getAsInteger(10, entry.function.location.column);
  return entry;
}

std::vector<Location> closures_in(const Type& type) {
  std::vector<Location> all;
  if (type.kind == Type::Kind::Closure) all.push_back(type.location);
  std::multimap<std::string, const Type*> by_name;
  for (const Member& member : type.members) by_name.emplace(member.name, &member.type);
  for (const auto& [name, member] : by_name)
    for (Location location : closures_in(*member)) {
      location.column = 0;
      all.push_back(std::move(location));
    }
  return all;
}

std::string layout_of(const Type& type) {
  std::string layout = std::to_string(static_cast<int>(type.kind)) + ":" + std::to_string(type.bytes) + "{";
  for (const Member& member : type.members)
    if (!is_empty(member.type))
      layout += (type.kind == Type::Kind::Closure ? member.name : "") + "@" + std::to_string(member.bit_offset) + ":" +
                std::to_string(member.bits) + " " + layout_of(member.type);
  return layout + "}";
}

void check_types(const Entry& entry) {
  const Type& function = entry.function;
  if (const std::string what = what_cannot_move(function, "");
      !what.empty() && function.kind != Type::Kind::FunctionAddress)
    throw Refusal{(function.kind == Type::Kind::Closure ? "it captures " : "it holds ") + what};
  for (std::size_t index = 0; index < entry.data.size(); ++index)
    if (const std::string what = what_cannot_move(entry.data[index], ""); !what.empty())
      throw Refusal{(index == 0 ? "its result" : "its parameter " + std::to_string(index)) + " has " + what};
}

std::vector<Move> moves_between(const Type& on_host, const Type& in_clang) {
  std::map<std::string, Field> given;
  std::map<std::string, Field> wanted;
  add_fields(on_host, "", 0, given);
  add_fields(in_clang, "", 0, wanted);
  std::vector<Move> moves;
  for (const auto& [path, field] : wanted) {
    const auto from = given.find(path);
    if (from == given.end() || from->second.layout != field.layout)
      throw Refusal{"Clang and the host's compiler lay out " +
                    (path.empty() ? "its members" : "`" + path.substr(1) + "`") + " differently"};
    moves.push_back({field.offset, from->second.offset, field.bytes});
  }
  return moves;
}

} // namespace asterism::translator
