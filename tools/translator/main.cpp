// asterism-translate runs a compile command, and gives the plain C++ functions in its objects a form for devices.
#include "tools/translator/translate.hpp"

#include <iostream>

namespace {

using namespace asterism::translator;

constexpr const char* usage = R"(usage: asterism-translate [--strict] COMPILER ARGUMENT...

Runs the compiler, which may be GCC, Clang or nvcc, and lets the lambdas, functors and functions that its C++ files
give to Asterism's skeletons run on devices. A function that cannot gets a note, and stays on CPUs.

  --strict   make such a note an error
)";

void translate_all(const Command& command, const Words& objects, bool is_strict) try {
  const Words sources = command.sources();
  bool is_complete = true;
  for (std::size_t index = 0; index < sources.size(); ++index)
    is_complete &= translate(command, sources[index], objects[index], is_strict);
  if (is_strict && !is_complete) throw CommandFailed{1};
} catch (...) {
  // A build system would take them for finished.
  for (const std::string& object : objects)
    if (std::filesystem::is_regular_file(object)) std::filesystem::remove(object);
  throw;
}

void carry_out(const Words& words, bool is_strict) {
  const Command command(words);
  const Command::Goal goal = command.goal();
  if (goal == Command::Goal::Other) return run(words);
  if (goal != Command::Goal::Program) run(command.whole());
  const TemporaryFolder folder;
  Words objects;
  for (const std::string& source : command.sources()) {
    const bool is_temporary = goal == Command::Goal::Program && !command.writes_beside_its_objects();
    objects.push_back(is_temporary ? folder / (std::to_string(objects.size()) + ".o") : command.object_of(source));
    if (goal == Command::Goal::Program) run(command.compiling(source, objects.back()));
  }
  // Build systems try compilers with -o /dev/null.
  if (objects != Words{"/dev/null"}) translate_all(command, objects, is_strict);
  if (goal != Command::Goal::Program) return;
  run(command.linking(objects));
  for (const std::string& object : objects) std::filesystem::remove(object);
}

} // namespace

int main(int count, char** given) try {
  Words words(given + 1, given + count);
  const bool is_strict = !words.empty() && words.front() == "--strict";
  if (is_strict) words.erase(words.begin());
  if (words.empty() || words.front().starts_with('-')) {
    const bool is_asked = words == Words{"--help"} || words == Words{"-h"};
    (is_asked ? std::cout : std::cerr) << usage;
    return is_asked ? 0 : 2;
  }
  carry_out(words, is_strict);
  return 0;
} catch (const CommandFailed& failed) {
  return failed.status;
} catch (const std::exception& error) {
  std::cerr << "asterism-translate: " << error.what() << "\n";
  return 1;
}
