#include "perfmodels/bus_files.hpp"

#include "perfmodels/model_folder.hpp"
#include "perfmodels/sealed_file.hpp"

#include <fcntl.h>
#include <starpu.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::array bus_suffixes{".config",    ".affinity",     ".latency",
                                  ".bandwidth", ".platform.xml", ".platform.v4.xml"};
// Longer than another program's start should take.
constexpr std::chrono::seconds longest_lock_wait{5};

fs::path bus_file(const fs::path& folder, const char* suffix) { return folder / "bus" / (host_name() + suffix); }

SealedFile seal_in(const fs::path& folder) {
  return {folder / "asterism", "bus " + host_name(), "asterism-bus 1", host_name() + "\n"};
}

std::string hashes_of_bus_files(const fs::path& folder) {
  std::string hashes;
  for (const char* suffix : bus_suffixes) hashes += hash_of(read_file(bus_file(folder, suffix))) + "\n";
  return hashes;
}

bool has_good_files(const fs::path& folder) { return seal_in(folder).read() == hashes_of_bus_files(folder); }

// StarPU writes again when the hardware has changed. The codelets' folder is for the program's own models.
bool is_writable(const fs::path& folder) {
  std::error_code ignored;
  const auto folder_is_writable = [&](const char* name) {
    fs::create_directories(folder / name, ignored);
    return fs::is_directory(folder / name, ignored) && access((folder / name).c_str(), W_OK | X_OK) == 0;
  };
  const auto file_is_writable = [&](const char* suffix) {
    const fs::path file = bus_file(folder, suffix);
    return !fs::exists(fs::symlink_status(file, ignored)) ||
           (fs::is_regular_file(file, ignored) && access(file.c_str(), R_OK | W_OK) == 0);
  };
  return std::ranges::all_of(std::array{"bus", "codelets", "asterism"}, folder_is_writable) &&
         std::ranges::all_of(bus_suffixes, file_is_writable) && fs::space(folder, ignored).available > (1 << 20);
}

// A file system without locks counts as locked.
bool lock(int file) {
  const auto deadline = std::chrono::steady_clock::now() + longest_lock_wait;
  while (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

} // namespace

BusFilesGuard::BusFilesGuard() : folder_(starpu_folder()) {
  if (!claim_folder()) make_substitute();
}

BusFilesGuard::~BusFilesGuard() {
  if (lock_ >= 0) close(lock_);
  std::error_code ignored;
  if (!substitute_.empty()) fs::remove_all(substitute_, ignored);
}

bool BusFilesGuard::claim_folder() {
  if (!is_writable(folder_)) return false;
  lock_ = open((folder_ / "asterism" / ("lock." + host_name())).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0 || !lock(lock_)) return false;
  if (!has_good_files(folder_)) start_afresh(folder_);
  return true;
}

void BusFilesGuard::make_substitute() {
  std::error_code ignored;
  for (const fs::path& parent : {fs::temp_directory_path(ignored), fs::path("/tmp"), fs::path("/dev/shm")}) {
    std::string name = parent / "asterism-XXXXXX";
    if (parent.empty() || mkdtemp(name.data()) == nullptr) continue;
    substitute_ = name;
    fs::create_directory(substitute_ / "bus", ignored);
    for (const char* suffix : bus_suffixes)
      std::ofstream(bus_file(substitute_, suffix)) << read_file(bus_file(folder_, suffix));
    if (seal_in(folder_).read() != hashes_of_bus_files(substitute_)) start_afresh(substitute_);
    return;
  }
}

// Without a file here, StarPU would look in its other folders. That is wanted only if the user has named some.
void BusFilesGuard::start_afresh(const fs::path& folder) {
  std::error_code ignored;
  for (const char* suffix : bus_suffixes) fs::remove(bus_file(folder, suffix), ignored);
  const char* const other_folders = starpu_getenv("STARPU_PERF_MODEL_PATH");
  must_measure_ = other_folders == nullptr || *other_folders == '\0';
  if (must_measure_) std::ofstream(bus_file(folder, ".config")) << "0\n";
}

void BusFilesGuard::vouch_for_files() const {
  if (substitute_.empty() && !has_good_files(folder_)) seal_in(folder_).write(hashes_of_bus_files(folder_));
}

} // namespace asterism::detail
