#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace asterism::detail {

// A draft lies beside the file, and takes its name once it is on the disk. That needs a folder that can be written, and
// parts the file from its hard links.
enum class Writing { ThroughADraft, InPlace };

// Where ranks call together the first writes, and all throw its Error. `step` names the call if the ranks prove to be
// at different ones.
void replace_file(const char* step, const std::filesystem::path& path, Writing writing,
                  const std::function<void(std::ostream&)>& write);

[[noreturn]] void refuse_to_write(const std::filesystem::path& path, const std::string& why);

} // namespace asterism::detail
