#include "tools/translator/clang_pass.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <map>
#include <set>
#include <sstream>

namespace asterism::translator {
namespace {

// It comes before the source.
constexpr const char* preamble = R"(#pragma GCC system_header
#define ASTERISM_DETAIL_TRANSLATING
#define EIGEN_DONT_VECTORIZE
#define EIGEN_NO_DEBUG
#undef _FORTIFY_SOURCE
#undef _GLIBCXX_ASSERTIONS
#define __host__
#define __device__
#define __forceinline__ inline
#define __malloc__(...) __malloc__
)";

constexpr const char* host_prefix = "ASTERISM_DETAIL_HOST";

std::string answer_of(const Words& command) { return llvm::StringRef(output_of(command)).trim().str(); }

std::map<std::string, std::string> predefined_macros(const Words& compiler) {
  std::istringstream lines(output_of(compiler + Words{"-w", "-dM", "-E", "-x", "c++", "/dev/null"}));
  std::map<std::string, std::string> macros;
  for (std::string directive, name, value; lines >> directive >> name && std::getline(lines, value);)
    if (directive == "#define" && name.find('(') == std::string::npos) macros[name] = value;
  return macros;
}

// Each predefined macro on which the compilers disagree gets a second name, with the host compiler's value. The user's
// files are read with those names, so that `#ifdef __clang__` takes the branch that the host took.
class HostMacros {
public:
  HostMacros(const Words& host, const Words& clang) {
    std::map<std::string, std::string> of_clang = predefined_macros(clang);
    for (const auto& [name, value] : predefined_macros(host)) {
      const auto same_name = of_clang.extract(name);
      if (same_name && same_name.mapped() == value) continue;
      // Only a wrapper's own -D gives a name that is not reserved.
      if (name.starts_with('_')) names_.insert(name);
      definitions_.append("#define ")
          .append(name.starts_with('_') ? host_prefix : "")
          .append(name)
          .append(value)
          .append("\n");
    }
    for (const auto& [name, value] : of_clang) names_.insert(name);
  }

  [[nodiscard]] const std::string& definitions() const { return definitions_; }

  [[nodiscard]] std::string renamed_in(llvm::StringRef text) const {
    const auto is_in_name = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    std::string renamed;
    while (!text.empty()) {
      const llvm::StringRef piece =
          is_in_name(text.front()) ? text.take_while(is_in_name) : text.take_until(is_in_name);
      if (piece.starts_with("_") && names_.contains(piece.str())) renamed += host_prefix;
      renamed += piece;
      text = text.drop_front(piece.size());
    }
    return renamed;
  }

private:
  std::set<std::string> names_;
  std::string definitions_;
};

// All but the compilers' own. CMake passes the folders of imported targets with -isystem, which -MM would leave out.
Words included_files(Words clang, const TemporaryFolder& folder) {
  constexpr std::string_view as_system = "-isystem";
  for (std::string& word : clang)
    if (word.starts_with(as_system)) word.replace(0, as_system.size(), "-I");
  output_of(clang + Words{"-MM", "-MG", "-MT", "object", "-MF", folder / "included"});
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(read_file(folder / "included"), saver, words);
  Words files;
  for (const llvm::StringRef word : words)
    if (std::filesystem::is_regular_file(word.ltrim().str())) files.push_back(word.ltrim().str());
  return files;
}

// Those that a wrapper such as mpicxx adds.
Words folders_of_the_wrapper(const Command& command) {
  static const llvm::Regex of_a_compiler("/(gcc|clang|c\\+\\+)/|^/usr(/local)?/include(/[^/]+-linux-[^/]+)?$");
  const std::string messages = output_of({command.host_compiler(), "-v", "-fsyntax-only", "-x", "c++", "/dev/null"});
  std::istringstream lines(llvm::StringRef(messages).split("#include <...>").second.str());
  Words options;
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with(" /") && !of_a_compiler.match(line.substr(1))) options.push_back("-I" + line.substr(1));
  return options;
}

Words reading_options(const Command& command, const std::string& own_preamble) {
  Words options = folders_of_the_wrapper(command) + Words{"-w", "-x", "c++"};
  const std::filesystem::path libgcc = answer_of({command.host_compiler(), "-print-libgcc-file-name"});
  // So that both read the same standard library, and Clang finds omp.h.
  if (libgcc.filename() == "libgcc.a")
    options = std::move(options) + Words{"--gcc-install-dir=" + libgcc.parent_path().string(), "-idirafter",
                                         libgcc.parent_path() / "include"};
  // The driver itself would take the host compiler's precompiled header.
  for (const std::string& file : Words{own_preamble} + command.forced_includes())
    options = std::move(options) + Words{"-Xclang", "-include", "-Xclang", file};
  return options;
}

} // namespace

Words clang_for(const Command& command) {
  return {ASTERISM_CLANG, "--target=" + answer_of({command.host_compiler(), "-dumpmachine"})};
}

std::string compile_with_clang(const Command& command, const std::string& source, const TemporaryFolder& folder) {
  const Words language = command.language_options();
  Words clang = clang_for(command) + Words{"-O1", "-ffp-contract=on"} + language;
  const HostMacros macros(Words{command.host_compiler()} + language + command.macro_options(), clang);
  write_file(folder / "preamble.h", preamble + macros.definitions());
  clang = std::move(clang) + reading_options(command, folder / "preamble.h") + Words{source};

  // A renamed macro may bring in further files.
  std::set<std::string> seen;
  for (bool has_renamed = true; std::exchange(has_renamed, false);) {
    for (const std::string& file : included_files(clang, folder)) {
      if (!is_users_file(file) || file == folder / "preamble.h" || !seen.insert(file).second) continue;
      const std::string text = read_file(file);
      const std::string renamed = macros.renamed_in(text);
      if (renamed == text) continue;
      const std::string copy = folder / ("renamed" + std::to_string(seen.size()));
      write_file(copy, renamed);
      clang = std::move(clang) + Words{"-Xclang", "-remap-file", "-Xclang", std::string(file).append(";").append(copy)};
      has_renamed = true;
    }
  }

  std::string bitcode = folder / "clang.bc";
  output_of(clang + Words{"-g", "-fstandalone-debug", "-fno-math-errno", "-fno-strict-aliasing", "-fno-builtin-printf",
                          "-fcomplex-arithmetic=improved", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o",
                          bitcode});
  return bitcode;
}

bool is_users_file(const std::string& path) {
  static const llvm::Regex of_others(
      "^/(usr/(include|lib)|lib)/|/include/(asterism|c\\+\\+)/|/(cuda[-.0-9]*|targets/[^/]+)/include/");
  return !of_others.match(std::filesystem::absolute(path).lexically_normal().string());
}

} // namespace asterism::translator
