#include "tools/translator/matching.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace asterism::translator {
namespace {

struct Group {
  std::vector<const Entry*> on_host, in_clang;
};

using Groups = std::vector<Group>;

std::vector<Location> closures_by_file_name(const Entry& entry) {
  std::vector<Location> closures = closures_in(entry.function);
  for (Location& location : closures) location.file = std::filesystem::path(location.file).filename();
  return closures;
}

std::string types_of(const Entry& entry) {
  std::string types = std::to_string(static_cast<int>(entry.function.kind)) + entry.function.name;
  for (const Location& closure : closures_by_file_name(entry)) types += " in " + closure.file;
  for (const Type& type : entry.data) types += ", " + layout_of(type);
  return types;
}

// The class's name with its template arguments, less what is in parentheses and the numbers of lambdas.
std::string common_name_of(const Entry& entry) {
  const std::string demangled = llvm::demangle(entry.key);
  std::string name;
  int depth = 0;
  for (const char c : demangled) {
    if (c == '(') ++depth;
    if (depth == 0) name += c;
    if (c == ')') --depth;
  }
  static const llvm::Regex unnamed(
      R"(([A-Za-z0-9_]+::)?('(lambda|unnamed)[0-9]*'(<typename[^>]*>)?|\$_[0-9]+|\._anon_[0-9]+))");
  while (unnamed.match(name)) name = unnamed.sub("?", name);
  return name;
}

std::string captures_of(const Entry& entry) {
  std::map<std::string, std::string> layouts;
  for (const Member& member : entry.function.members) layouts[member.name] = layout_of(member.type);
  std::string all;
  for (const auto& [name, layout] : layouts) all += name + layout;
  return all;
}

template <class KeyOf>
auto sorted_by(const std::vector<const Entry*>& entries, const KeyOf& key_of) {
  std::map<std::invoke_result_t<KeyOf, const Entry&>, std::vector<const Entry*>> parts;
  for (const Entry* const entry : entries) parts[key_of(*entry)].push_back(entry);
  return parts;
}

Groups split_by(const Group& group, std::string (*key_of)(const Entry&)) {
  auto in_clang = sorted_by(group.in_clang, key_of);
  Groups parts;
  for (const auto& [key, on_host] : sorted_by(group.on_host, key_of)) parts.push_back({on_host, in_clang[key]});
  return parts;
}

// nvcc moves lambdas to other lines and columns, but keeps their order.
Groups split_by_order(const Group& group) {
  const auto on_host = sorted_by(group.on_host, closures_by_file_name);
  const auto in_clang = sorted_by(group.in_clang, closures_by_file_name);
  Groups parts;
  if (on_host.size() == in_clang.size())
    std::ranges::transform(on_host, in_clang, std::back_inserter(parts),
                           [](const auto& host, const auto& clang) { return Group{host.second, clang.second}; });
  return parts;
}

bool is_even(const Group& group) { return group.on_host.size() == group.in_clang.size(); }

// Instances of one template differ only in their names and captures, on which the compilers do not always agree.
Groups split_by_name(const Group& group) {
  Groups groups{group};
  for (const auto key_of : {common_name_of, captures_of}) {
    Groups finer;
    for (const Group& each : groups) {
      const Groups parts = split_by(each, key_of);
      std::ranges::copy(std::ranges::all_of(parts, is_even) ? parts : Groups{each}, std::back_inserter(finer));
    }
    groups = std::move(finer);
  }
  return groups;
}

} // namespace

std::vector<std::vector<const ClangEntry*>> match(const std::vector<Entry>& on_host,
                                                  const std::vector<ClangEntry>& in_clang) {
  Group all;
  for (const Entry& entry : on_host) all.on_host.push_back(&entry);
  for (const Entry& entry : in_clang) all.in_clang.push_back(&entry);

  std::vector<std::vector<const ClangEntry*>> twins(on_host.size());
  for (const Group& of_types : split_by(all, types_of)) {
    const Groups of_places = split_by_order(of_types);
    if (!std::ranges::all_of(of_places, is_even)) continue;
    for (const Group& of_place : of_places)
      for (const Group& alike : split_by_name(of_place))
        for (const Entry* const entry : alike.on_host)
          for (const Entry* const twin : alike.in_clang)
            twins[static_cast<std::size_t>(entry - on_host.data())].push_back(static_cast<const ClangEntry*>(twin));
  }
  return twins;
}

} // namespace asterism::translator
