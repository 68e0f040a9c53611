#include "tools/translator/process.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fstream>
#include <iterator>

namespace asterism::translator {
namespace {

int status_of(const Words& command, llvm::ArrayRef<std::optional<llvm::StringRef>> redirects) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
  if (!program) throw std::runtime_error("there is no program " + command.front());
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  std::string why;
  const int status = llvm::sys::ExecuteAndWait(*program, words, std::nullopt, redirects, 0, 0, &why);
  if (status < 0) throw std::runtime_error(command.front() + " did not finish: " + why);
  return status;
}

} // namespace

Words operator+(Words first, const Words& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

void run(const Words& command) {
  if (const int status = status_of(command, {}); status != 0) throw CommandFailed{status};
}

std::string output_of(const Words& command) {
  const TemporaryFolder folder;
  const std::string file = folder / "output";
  const int status = status_of(command, {std::nullopt, file, file});
  std::string output = read_file(file);
  if (status != 0) throw std::runtime_error(output);
  return output;
}

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

TemporaryFolder::TemporaryFolder() {
  llvm::SmallString<128> made;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("asterism-translate", made))
    throw std::runtime_error("cannot make a temporary folder: " + error.message());
  path_ = made.c_str();
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace asterism::translator
