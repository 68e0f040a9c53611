// The user's compile command, and the commands that are made from it.
#pragma once

#include "tools/translator/process.hpp"

namespace asterism::translator {

enum class Compiler { Gcc, Clang, Nvcc };

class Command {
public:
  // The words may start with a launcher, such as ccache.
  explicit Command(const Words& words);

  enum class Goal { Objects, Program, PrecompiledHeader, Other };
  [[nodiscard]] Goal goal() const;
  [[nodiscard]] Words sources() const;
  [[nodiscard]] std::string object_of(const std::string& source) const;
  // Such as the files for gcov, which get their names from an object that is then named as GCC would.
  [[nodiscard]] bool writes_beside_its_objects() const;
  [[nodiscard]] bool wants_debug_information() const;

  // The first two give all the debug information that the translator reads.
  [[nodiscard]] Words whole() const;
  [[nodiscard]] Words compiling(const std::string& source, const std::string& object) const;
  // There is an object for each source.
  [[nodiscard]] Words linking(const Words& objects) const;

  // The options that decide what the source means, as GCC and Clang spell them.
  [[nodiscard]] Words language_options() const;
  [[nodiscard]] Words forced_includes() const;
  // Those that only define macros, which Clang's own pass does without.
  [[nodiscard]] Words macro_options() const;

  // What compiles the host's code: the compiler itself, or the one behind nvcc.
  [[nodiscard]] std::string host_compiler() const;
  [[nodiscard]] Compiler compiler() const { return compiler_; }

private:
  enum class Role { Option, Source, OtherInput };
  struct Argument {
    Role role;
    std::string word;
    std::string value{}; // of an option that takes the next word

    [[nodiscard]] Words words() const { return value.empty() ? Words{word} : Words{word, value}; }
  };

  static std::vector<Argument> parse(const Words& words, Compiler compiler);
  static Argument in_short_form(const Argument& option);
  [[nodiscard]] std::string program_file() const;
  [[nodiscard]] bool has(const char* pattern) const;
  [[nodiscard]] std::string value_of(const std::string& option) const;
  [[nodiscard]] Words debug_options() const;

  Words program_;
  Compiler compiler_ = Compiler::Gcc;
  std::vector<Argument> arguments_;
};

} // namespace asterism::translator
