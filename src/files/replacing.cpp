#include "src/files/replacing.hpp"

#include <asterism/cluster.hpp>
#include <asterism/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <random>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;

// Gives the number of the error, or 0.
int flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno;
  const int error = fsync(file) == 0 || errno == EINVAL ? 0 : errno;
  close(file);
  return error;
}

} // namespace

Replacement::Replacement(fs::path path, Writing writing) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status earlier = fs::status(path_, ignored);
  if (writing == Writing::ThroughADraft && can_be_replaced())
    draft_ = fs::absolute(path_.parent_path() / (".asterism-draft-" + std::to_string(std::random_device{}())), ignored);
  stream_.imbue(std::locale::classic());
  errno = 0;
  if (draft_.empty() || !fs::exists(earlier) || access(path_.c_str(), W_OK) == 0)
    stream_.open(draft_.empty() ? path_ : draft_, std::ios::binary);
  if (!stream_.is_open()) {
    error_ = errno != 0 ? errno : EIO;
    stream_.setstate(std::ios::failbit);
    draft_.clear();
  }
  if (!draft_.empty() && fs::exists(earlier)) fs::permissions(draft_, earlier.permissions(), ignored);
}

Replacement::~Replacement() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

// It also follows the path's links.
bool Replacement::can_be_replaced() {
  std::error_code ignored;
  const fs::file_status earlier = fs::status(path_, ignored);
  if (earlier.type() != fs::file_type::not_found && !fs::is_regular_file(earlier)) return false;
  for (; fs::is_symlink(path_, ignored); path_ = path_.parent_path() / fs::read_symlink(path_, ignored))
    // Such a link, as /dev/stdout is, stands for a file that is open already.
    if (fs::canonical(path_.parent_path(), ignored).native().starts_with("/proc/")) return false;
  return true;
}

int Replacement::finish() {
  if (stream_) stream_.close();
  if (!stream_ && error_ == 0) error_ = errno != 0 ? errno : EIO;
  if (error_ == 0 && !draft_.empty()) error_ = flush_to_disk(draft_);
  if (error_ == 0 && !draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) error_ = errno;
  return error_;
}

void replace_file(const char* step, const fs::path& path, Writing writing,
                  const std::function<void(std::ostream&)>& write) {
  // No rank may still be reading the earlier one.
  values_of_ranks(step, 0);
  int error = 0;
  if (!is_collective() || cluster::rank() == 0) {
    Replacement file(path, writing);
    if (file.stream()) write(file.stream());
    error = file.finish();
  }
  throw_if_any_failed(step, path, error);
}

void throw_if_any_failed(const char* step, const fs::path& path, int error) {
  for (const int each : values_of_ranks(step, error))
    if (each != 0) refuse_to_write(path, std::generic_category().message(each));
}

void refuse_to_write(const fs::path& path, const std::string& why) {
  throw Error("cannot write " + path.string() + ": " + why);
}

} // namespace asterism::detail
