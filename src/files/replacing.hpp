#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

namespace asterism::detail {

// A draft lies beside the file, and takes its name once it is on the disk. That needs a folder that can be written, and
// parts the file from its hard links.
enum class Writing { ThroughADraft, InPlace };

// A new file while it is written. A draft that is not finished is removed.
class Replacement {
public:
  Replacement(std::filesystem::path path, Writing writing);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  // After an error it takes nothing more.
  [[nodiscard]] std::ostream& stream() { return stream_; }
  // It is empty if the file is written in place, as a pipe or a device must be, or if it could not be made.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
  // Gives the number of the error, or 0.
  [[nodiscard]] int finish();

private:
  [[nodiscard]] bool can_be_replaced();

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::ofstream stream_;
  int error_ = 0;
};

// Where ranks call together the first writes, and all throw its Error. `step` names the call if the ranks prove to be
// at different ones.
void replace_file(const char* step, const std::filesystem::path& path, Writing writing,
                  const std::function<void(std::ostream&)>& write);

// All ranks call it, with the number of their error or 0, and all throw for the first.
void throw_if_any_failed(const char* step, const std::filesystem::path& path, int error);

[[noreturn]] void refuse_to_write(const std::filesystem::path& path, const std::string& why);

} // namespace asterism::detail
