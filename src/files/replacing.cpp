#include "src/files/replacing.hpp"

#include <asterism/cluster.hpp>
#include <asterism/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <random>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;
using Write = std::function<void(std::ostream&)>;

// These give the number of the error, or 0.
int write_straight(const fs::path& path, const Write& write) {
  errno = 0;
  std::ofstream file(path, std::ios::binary);
  file.imbue(std::locale::classic());
  if (file) write(file);
  if (file) file.close();
  return file ? 0 : errno != 0 ? errno : EIO;
}

int flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno;
  const int error = fsync(file) == 0 || errno == EINVAL ? 0 : errno;
  close(file);
  return error;
}

int write_through_a_draft(fs::path path, const Write& write) {
  std::error_code error;
  const fs::file_status earlier = fs::status(path, error);
  // A pipe or a device cannot be replaced.
  if (earlier.type() != fs::file_type::not_found && !fs::is_regular_file(earlier)) return write_straight(path, write);
  if (fs::exists(earlier) && access(path.c_str(), W_OK) != 0) return errno;
  for (; fs::is_symlink(path, error); path = path.parent_path() / fs::read_symlink(path, error))
    // Such a link, as /dev/stdout is, stands for a file that is open already.
    if (fs::canonical(path.parent_path(), error).native().starts_with("/proc/")) return write_straight(path, write);
  const fs::path draft = path.parent_path() / (".asterism-draft-" + std::to_string(std::random_device{}()));
  int number = write_straight(draft, [&](std::ostream& file) {
    if (fs::exists(earlier)) fs::permissions(draft, earlier.permissions(), error);
    write(file);
  });
  if (number == 0) number = flush_to_disk(draft);
  if (number == 0 && std::rename(draft.c_str(), path.c_str()) != 0) number = errno;
  fs::remove(draft, error);
  return number;
}

} // namespace

void replace_file(const char* step, const fs::path& path, Writing writing, const Write& write) {
  // No rank may still be reading the earlier one.
  values_of_ranks(step, 0);
  int error = 0;
  if (!is_collective() || cluster::rank() == 0)
    error = writing == Writing::InPlace ? write_straight(path, write) : write_through_a_draft(path, write);
  error = values_of_ranks(step, error).front();
  if (error != 0) refuse_to_write(path, std::generic_category().message(error));
}

void refuse_to_write(const fs::path& path, const std::string& why) {
  throw Error("cannot write " + path.string() + ": " + why);
}

} // namespace asterism::detail
