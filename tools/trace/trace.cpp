#include "tools/trace/trace.hpp"

#include "src/runtime/launch.hpp"
#include "src/trace/saving.hpp"

#include <asterism/error.hpp>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace asterism::tools {
namespace {

namespace fs = std::filesystem;

int run(std::vector<std::string>& command) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ))
    throw Error("cannot run " + command[0] + ": " + std::generic_category().message(error));
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace

int run_traced(std::vector<std::string> command, const fs::path& folder) {
  setenv("ASTERISM_TRACE", fs::absolute(folder).c_str(), 1); // NOLINT(concurrency-mt-unsafe): there is one thread
  static_cast<void>(detail::trace::is_wanted());             // it refuses a folder that cannot be written
  const auto last_written = [&] {
    std::error_code ignored;
    return fs::last_write_time(folder / detail::trace::file_name, ignored);
  };
  const fs::file_time_type before = last_written();
  const int status = run(command);
  // Only one of several ranks writes it.
  if (last_written() != before || detail::is_one_of_several()) return status;
  const std::string message =
      command[0] + " left no trace. For one, it must call Asterism, and end by returning or by exit()";
  if (status == 0) throw Error(message);
  std::cerr << "asterism: " << message << '\n';
  return status;
}

} // namespace asterism::tools
