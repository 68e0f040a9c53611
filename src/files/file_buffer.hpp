// The bytes of a file, unpacked if it is gzipped.
#pragma once

#include <zlib.h>

#include <array>
#include <filesystem>
#include <memory>
#include <streambuf>

namespace asterism::detail {

class FileBuffer final : public std::streambuf {
public:
  // Throws an Error that names the file and the cause, as does any read.
  explicit FileBuffer(const std::filesystem::path& path);

  // How many bytes it can give at most.
  [[nodiscard]] std::uintmax_t most_bytes() const;

  // Passes over that many bytes, or as many as are left.
  void skip(std::size_t count);

  [[noreturn]] void fail(const std::string& why) const;

protected:
  int_type underflow() override;

private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::array<char, std::size_t{16} << 10> bytes_{};
};

} // namespace asterism::detail
