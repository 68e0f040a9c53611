#include "tools/translator/command.hpp"

#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>
#include <map>

namespace asterism::translator {
namespace {

namespace fs = std::filesystem;

bool is_like(const std::string& word, const char* pattern) {
  return llvm::Regex(std::string("^(") + pattern + ")$").match(word);
}

constexpr const char* options_with_a_value =
    "-[oDUILlxuTz]|-M[FTQ]|-(isystem|iquote|idirafter|include|imacros|isysroot|iprefix|target)|--(param|sysroot|output|"
    "output-file|define-macro|undefine-macro|include-path|include-directory)|"
    "-X(linker|assembler|preprocessor|clang)";
constexpr const char* nvcc_options_with_a_value =
    "-X(compiler|ptxas|cudafe|fatbin|nvlink)|-(ccbin|arch|code|gencode|std|odir|rdc|maxrregcount)|"
    "--(compiler-options|compiler-bindir|generate-code|gpu-architecture|gpu-code|std)";
constexpr const char* options_of_the_language =
    "-(Wp,-)?[DUI].*|-(isystem|iquote|idirafter|isysroot|target|std=|stdlib=|nostdinc).*|--(sysroot|target=|gcc-).*|-"
    "pthread|"
    "-m(arch=.*|32|64|(no-)?(avx|sse|ssse|fma|bmi|f16c|popcnt|lzcnt).*)|"
    "-f(no-)?((un)?signed-char|short-(enums|wchar)|pack-struct.*|wrapv|char8_t|fast-math|finite-math-only|"
    "ms-extensions)|-ffp-contract=off";

Words with_response_files(Words words) {
  for (std::size_t index = 0; index + 1 < words.size(); ++index)
    if (words[index] == "--options-file" || words[index] == "-optf") {
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(index));
      words[index].insert(0, "@");
    }
  llvm::BumpPtrAllocator memory;
  llvm::SmallVector<const char*> expanded;
  for (const std::string& word : words) expanded.push_back(word.c_str());
  if (llvm::Error error =
          llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(expanded))
    throw std::runtime_error(llvm::toString(std::move(error)));
  return {expanded.begin(), expanded.end()};
}

Compiler compiler_named(const std::string& program) {
  const std::string banner = output_of({program, "--version"});
  if (banner.find("Cuda compil") != std::string::npos) return Compiler::Nvcc;
  return banner.find("clang version") != std::string::npos ? Compiler::Clang : Compiler::Gcc;
}

Words parts_of(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> between_commas;
  llvm::SmallVector<llvm::StringRef> parts;
  list.split(between_commas, ',');
  for (const llvm::StringRef some : between_commas) some.split(parts, ' ', -1, false);
  return {parts.begin(), parts.end()};
}

} // namespace

Command::Command(const Words& words) {
  auto compiler = std::ranges::find_if_not(words, [](const fs::path& word) {
    return is_like(word, "[A-Za-z_0-9]+=.*") || is_like(word.filename(), "s?ccache|buildcache|distcc|icecc|env");
  });
  if (compiler == words.end()) throw std::runtime_error("the command names no compiler");
  compiler_ = compiler_named(*compiler);
  program_.assign(words.begin(), ++compiler);
  arguments_ = parse(with_response_files({compiler, words.end()}), compiler_);
}

Command::Argument Command::in_short_form(const Argument& option) {
  static const std::map<std::string, std::string> short_forms{{"--output", "-o"},       {"--output-file", "-o"},
                                                              {"--define-macro", "-D"}, {"--undefine-macro", "-U"},
                                                              {"--include-path", "-I"}, {"--include-directory", "-I"}};
  const auto [name, joined] = llvm::StringRef(option.word).split('=');
  const auto found = short_forms.find(name.str());
  if (found != short_forms.end()) return {Role::Option, found->second, option.value + joined.str()};
  return option.word == "-Xpreprocessor" && is_like(option.value, "-[DUI].+") ? Argument{Role::Option, option.value}
                                                                              : option;
}

std::vector<Command::Argument> Command::parse(const Words& words, Compiler compiler) {
  std::vector<Argument> arguments;
  std::string language = "none";
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      const bool is_source =
          language == "none" ? is_like(*word, R"(.*\.(cpp|cc|cxx|C|c\+\+|cu))") : language == "c++" || language == "cu";
      arguments.push_back({is_source ? Role::Source : Role::OtherInput, *word});
      continue;
    }
    Argument& option = arguments.emplace_back(Argument{Role::Option, *word});
    const bool takes_next = is_like(*word, options_with_a_value) ||
                            (compiler == Compiler::Nvcc && is_like(*word, nvcc_options_with_a_value));
    if (takes_next && word + 1 != words.end()) option.value = *++word;
    else if (is_like(*word, R"(-x(c|c\+\+|c\+\+-header|none))") ||
             (compiler != Compiler::Nvcc && word->starts_with("-o")))
      option = {Role::Option, word->substr(0, 2), word->substr(2)};
    else if (compiler == Compiler::Nvcc && is_like(*word, "-(isystem|Xcompiler|ccbin|include|x)=.*"))
      option = {Role::Option, word->substr(0, word->find('=')), word->substr(word->find('=') + 1)};
    option = in_short_form(option);
    if (option.word == "-x") language = option.value;
  }
  return arguments;
}

bool Command::has(const char* pattern) const {
  return std::ranges::any_of(arguments_, [&](const Argument& argument) { return is_like(argument.word, pattern); });
}

std::string Command::value_of(const std::string& option) const {
  const auto found = std::ranges::find(arguments_.rbegin(), arguments_.rend(), option, &Argument::word);
  return found == arguments_.rend() ? "" : found->value;
}

Command::Goal Command::goal() const {
  if (has("-(E|S|M|MM|fsyntax-only|emit-llvm|ptx|cubin|fatbin|###)")) return Goal::Other;
  if (value_of("-x") == "c++-header" || (sources().empty() && has(R"([^-].*\.(h|hh|hpp|hxx))")))
    return Goal::PrecompiledHeader;
  if (sources().empty()) return Goal::Other;
  return has("-c|-dc|--compile") ? Goal::Objects : Goal::Program;
}

Words Command::sources() const {
  Words sources;
  for (const Argument& argument : arguments_)
    if (argument.role == Role::Source) sources.push_back(argument.word);
  return sources;
}

std::string Command::object_of(const std::string& source) const {
  const std::string own = fs::path(source).filename().replace_extension(".o");
  if (goal() == Goal::Program) return program_file() + "-" + own;
  return has("-o") ? value_of("-o") : own;
}

std::string Command::program_file() const { return has("-o") ? value_of("-o") : "a.out"; }

bool Command::writes_beside_its_objects() const {
  return has("--coverage|-f(test-coverage|profile-(arcs|generate|use).*)");
}

bool Command::wants_debug_information() const {
  bool wants = false;
  for (const Argument& argument : arguments_)
    if (is_like(argument.word, "-g([0-3]|gdb[0-3]?|dwarf.*|line-tables-only)?|-G|--debug"))
      wants = argument.word != "-g0";
  return wants;
}

// Tracking variables is the slow part of -g. Link-time optimisation and split DWARF would leave the object without
// types.
Words Command::debug_options() const {
  const Words quicker = wants_debug_information() ? Words{} : Words{"-fno-var-tracking"};
  if (compiler_ == Compiler::Nvcc) return quicker.empty() ? Words{"-g"} : Words{"-g", "-Xcompiler", quicker[0]};
  const Words options{"-g", "-fno-lto", "-gno-split-dwarf", "-fno-debug-types-section"};
  return options + (compiler_ == Compiler::Clang ? Words{"-fstandalone-debug", "-fno-whole-program-vtables"} : quicker);
}

Words Command::whole() const {
  Words words = program_;
  for (const Argument& argument : arguments_) words = std::move(words) + argument.words();
  return words + debug_options();
}

Words Command::compiling(const std::string& source, const std::string& object) const {
  Words words = program_;
  for (const Argument& argument : arguments_)
    if (argument.role == Role::Option && !is_like(argument.word, "-o|-x|-[lL].*|-Wl,.*|-Xlinker|-shared|-rdynamic"))
      words = std::move(words) + argument.words();
  if (compiler_ != Compiler::Nvcc) words = std::move(words) + Words{"-x", "c++"};
  else if (has("-x")) words = std::move(words) + Words{"-x", value_of("-x")};
  if (compiler_ == Compiler::Clang) words.emplace_back("-Qunused-arguments");
  if (has("-MM?D") && !has("-MF.*"))
    words = std::move(words) + Words{"-MF", fs::path(program_file()).replace_extension(".d")};
  if (has("-MM?D") && !has("-M[TQ].*")) words = std::move(words) + Words{"-MQ", program_file()};
  return words + debug_options() + Words{"-c", source, "-o", object};
}

Words Command::linking(const Words& objects) const {
  Words words = program_;
  auto object = objects.begin();
  for (const Argument& argument : arguments_)
    if (argument.word != "-x")
      words = std::move(words) + (argument.role == Role::Source ? Words{*object++} : argument.words());
  return words;
}

Words Command::language_options() const {
  Words options;
  for (const Argument& argument : arguments_) {
    if (argument.word == "-Xcompiler" || argument.word == "--compiler-options") {
      for (const std::string& part : parts_of(argument.value))
        if (is_like(part, options_of_the_language)) options.push_back(part);
    } else if (is_like(argument.word, "--?std")) {
      options.push_back("-std=" + argument.value);
    } else if (argument.role == Role::Option && is_like(argument.word, options_of_the_language)) {
      options = std::move(options) + argument.words();
    }
  }
  return options;
}

Words Command::forced_includes() const {
  Words files;
  for (auto argument = arguments_.begin(); argument != arguments_.end(); ++argument) {
    if (argument->word == "-include" || argument->word == "-imacros") files.push_back(argument->value);
    // As CMake passes a precompiled header to Clang.
    if (argument->words() == Words{"-Xclang", "-include"} && argument + 1 != arguments_.end())
      files.push_back((argument + 1)->value);
  }
  return files;
}

Words Command::macro_options() const {
  Words options = compiler_ == Compiler::Nvcc ? Words{"-D__NVCC__", "-D__CUDACC__"} : Words{};
  for (const Argument& argument : arguments_)
    if (is_like(argument.word, "-O[0-3sgz]?|-Ofast|-fopenmp|-f(PIC|pic|PIE|pie)|-fsanitize=.*"))
      options.push_back(argument.word);
  return options;
}

std::string Command::host_compiler() const {
  if (compiler_ != Compiler::Nvcc) return program_.back();
  const fs::path chosen = value_of("-ccbin") + value_of("--compiler-bindir");
  return chosen.empty() ? fs::path("g++") : fs::is_directory(chosen) ? chosen / "g++" : chosen;
}

} // namespace asterism::translator
