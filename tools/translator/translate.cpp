#include "tools/translator/translate.hpp"

#include "tools/translator/clang_pass.hpp"
#include "tools/translator/matching.hpp"
#include "tools/translator/outline.hpp"
#include "tools/translator/printer.hpp"
#include "tools/translator/table.hpp"

#include <iostream>
#include <optional>
#include <set>

namespace asterism::translator {
namespace {

// Where a message about it belongs. std::plus on the user's type has no line of its own in the user's files.
Location users_location(const Entry& entry, const std::string& source) {
  for (const Location& closure : closures_in(entry.function))
    if (is_users_file(closure.file)) return closure;
  for (const Type* type = &entry.function; type != nullptr;
       type = type == &entry.function ? &entry.data.back() : nullptr)
    if (!type->location.file.empty() && is_users_file(type->location.file)) return type->location;
  return {source, 1};
}

class Rows {
public:
  Rows(const HostObject& host, std::string source) : host_(&host), source_(std::move(source)) {}

  void add(const Entry& entry, const std::vector<const ClangEntry*>& twins) {
    const bool is_pointer = entry.function.kind == Type::Kind::FunctionAddress;
    try {
      check_types(entry);
      if (twins.empty()) throw Refusal{"Clang and the host's compiler see different calls or types here"};
    } catch (const Refusal& refusal) {
      return refuse(entry, {entry.key, "", ""}, refusal, twins.empty() ? entry : *twins.front());
    }
    if (!is_pointer) return add_object(entry, twins);
    for (const Code& code : twins.front()->codes) {
      if (!host_->functions.contains(code.callee)) continue;
      try {
        if (twins.size() > 1) throw Refusal{cannot_be_told_apart, code.location};
        all.push_back(row_for(entry, code, {}, 0));
      } catch (const Refusal& refusal) {
        refuse(entry, {entry.key, code.callee, code.name},
               {refusal.why, refusal.where.file.empty() ? code.location : refusal.where}, entry);
      }
    }
    all.push_back({entry.key, "", "", "", "", "it points to no named function that a file with such a call defines"});
  }

  void refuse_all(const std::string& why) {
    for (const Entry& entry : host_->entries) refuse(entry, {entry.key, "", ""}, {why}, entry);
  }

  std::vector<Row> all;
  std::set<std::pair<Location, std::string>> messages;

private:
  static constexpr const char* cannot_be_told_apart =
      "it cannot be told from another function with the same types on its line. Give each a line of its own";

  static Row row_for(const Entry& entry, const Code& code, const std::vector<Move>& moves, std::uint64_t state_bytes) {
    std::string text = print(*code.function, moves, state_bytes);
    return {entry.key, code.callee, code.name, std::move(text), outline(*code.function, moves)};
  }

  // Several twins are as good as one if they give the same text.
  void add_object(const Entry& entry, const std::vector<const ClangEntry*>& twins) {
    try {
      std::optional<Row> row;
      for (const ClangEntry* const twin : twins) {
        Row own =
            row_for(entry, twin->codes.front(), moves_between(entry.function, twin->function), twin->function.bytes);
        if (row && row->text != own.text) throw Refusal{cannot_be_told_apart};
        row = std::move(own);
      }
      all.push_back(*row);
    } catch (const Refusal& refusal) {
      refuse(entry, {entry.key, "", ""}, refusal, *twins.front());
    }
  }

  // `located` may be the twin, whose lines nvcc has not moved.
  void refuse(const Entry& entry, Row row, const Refusal& refusal, const Entry& located) {
    Location where = refusal.where.file.empty() ? users_location(located, source_) : refusal.where;
    where.column = 0;
    row.why_not = refusal.why + " (" + std::filesystem::path(where.file).filename().string() + ":" +
                  std::to_string(where.line) + ")";
    all.push_back(std::move(row));
    // Those only move elements, and the user's own function has its message.
    const bool is_the_librarys =
        entry.function.location.file.find("/include/asterism/") != std::string::npos && entry.function.members.empty();
    if (!is_the_librarys) messages.emplace(where, refusal.why);
  }

  const HostObject* host_;
  std::string source_;
};

} // namespace

bool translate(const Command& command, const std::string& source, const std::string& object, bool is_strict) {
  const HostObject host = read_host_object(object);
  if (host.entries.empty()) {
    if (!command.wants_debug_information()) strip_debug_information(command, object);
    return true;
  }

  const TemporaryFolder folder;
  Rows rows(host, source);
  std::string bitcode;
  try {
    bitcode = compile_with_clang(command, source, folder);
  } catch (const std::runtime_error& messages) {
    std::cerr << source << ": note: the translator's Clang says:\n" << messages.what();
    rows.refuse_all("Clang cannot compile its file");
  }
  if (!bitcode.empty()) {
    const ClangModule module(bitcode);
    const auto twins = match(host.entries, module.entries);
    for (std::size_t index = 0; index < twins.size(); ++index) rows.add(host.entries[index], twins[index]);
  }
  add_table(command, object, host, rows.all, folder);

  for (const auto& [where, why] : rows.messages)
    std::cerr << where.file << ":" << where.line << (is_strict ? ": error: " : ": note: ")
              << "this function can run on CPUs only: " << why << "\n";
  return rows.messages.empty();
}

} // namespace asterism::translator
