#include "tools/translator/table.hpp"

#include "tools/translator/clang_pass.hpp"

#include <llvm/ADT/StringExtras.h>

namespace asterism::translator {
namespace {

// The priority puts it before the constructor of any static container.
constexpr const char* registration = R"(};
void asterism_add_translations(const struct row*, unsigned long);
void asterism_remove_translations(const struct row*);
__attribute__((constructor(101))) static void add(void) { asterism_add_translations(rows, sizeof rows / sizeof *rows); }
__attribute__((destructor(101))) static void remove(void) { asterism_remove_translations(rows); }
)";

std::string table_source(const std::vector<Row>& rows) {
  std::map<std::string, std::string> names;
  std::string declarations;
  const auto address_of = [&](const std::string& symbol) -> std::string {
    if (symbol.empty()) return "0";
    const auto [named, is_new] = names.try_emplace(symbol, "function" + std::to_string(names.size()));
    if (is_new) declarations += "void " + named->second + "(void) __asm__(" + literal_of(symbol) + ");\n";
    return named->second;
  };
  std::string table =
      "static const struct row { const void *key, *callee, *name, *text, *outline, *why_not; } rows[] = {\n";
  for (const Row& row : rows)
    table += "{" +
             llvm::join(Words{address_of(row.key), address_of(row.callee), literal_of(row.name), literal_of(row.text),
                              literal_of(row.outline), literal_of(row.why_not)},
                        ", ") +
             "},\n";
  return declarations + table + registration;
}

std::string tool_of(const Command& command, const std::string& name) {
  return llvm::StringRef(output_of({command.host_compiler(), "-print-prog-name=" + name})).trim().str();
}

} // namespace

void add_table(const Command& command, const std::string& object, const HostObject& host, const std::vector<Row>& rows,
               const TemporaryFolder& folder) {
  write_file(folder / "table.c", table_source(rows));
  output_of(clang_for(command) + Words{"-w", "-fPIC", "-c", "-x", "c", folder / "table.c", "-o", folder / "table.o"});

  // Local functions are global while the two objects are joined. objcopy refuses an empty list.
  std::string locals = "asterism_no_such_symbol\n";
  for (const Row& row : rows)
    for (const std::string& symbol : {row.key, row.callee})
      if (!symbol.empty() && host.functions.at(symbol).is_local) locals += symbol + "\n";
  write_file(folder / "locals", locals);
  const std::string objcopy = tool_of(command, "objcopy");
  output_of(Words{objcopy, "--globalize-symbols", folder / "locals", object, folder / "host.o"} +
            (command.wants_debug_information() ? Words{} : Words{"--strip-debug"}));
  output_of({tool_of(command, "ld"), "-r", folder / "host.o", folder / "table.o", "-o", folder / "joined.o"});
  // A compiler cache may have made it a hard link.
  std::filesystem::remove(object);
  output_of({objcopy, "--localize-symbols", folder / "locals", folder / "joined.o", object});
}

void strip_debug_information(const Command& command, const std::string& object) {
  const TemporaryFolder folder;
  output_of({tool_of(command, "objcopy"), "--strip-debug", object, folder / "stripped.o"});
  std::filesystem::remove(object);
  std::filesystem::copy_file(folder / "stripped.o", object);
}

std::string literal_of(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (llvm::isPrint(c) && !llvm::StringRef("\"\\?@").contains(c)) literal += c;
    else literal += "\\" + std::to_string(code / 64) + std::to_string(code / 8 % 8) + std::to_string(code % 8);
  }
  return literal + "\"";
}

} // namespace asterism::translator
