// The programs that the translator starts, and the files that it passes between them.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace asterism::translator {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& rest);

// The program has printed why.
struct CommandFailed {
  int status;
};

// Throws CommandFailed.
void run(const Words& command);
// What it printed, to either stream, is returned or thrown as a std::runtime_error.
std::string output_of(const Words& command);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& text);

class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string operator/(const std::string& name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

} // namespace asterism::translator
