#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace asterism::detail {

// Writes a draft beside the file, and renames that once it is on the disk. Where ranks call together the first writes,
// and all throw its Error. `step` names the call if the ranks prove to be at different ones.
void replace_file(const char* step, const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

[[noreturn]] void refuse_to_write(const std::filesystem::path& path, const std::string& why);

} // namespace asterism::detail
