#include "src/files/file_buffer.hpp"

#include <asterism/error.hpp>

namespace asterism::detail {

FileBuffer::FileBuffer(const std::filesystem::path& path) : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) fail(std::generic_category().message(errno));
}

std::uintmax_t FileBuffer::most_bytes() const {
  constexpr std::uintmax_t best_compression = 1032;
  std::error_code has_no_size;
  const std::uintmax_t bytes = std::filesystem::file_size(path_, has_no_size);
  return has_no_size ? UINTMAX_MAX : gzdirect(file_.get()) != 0 ? bytes : best_compression * bytes;
}

void FileBuffer::skip(std::size_t count) {
  while (count > 0 && sgetc() != traits_type::eof()) {
    const auto buffered = std::min(count, static_cast<std::size_t>(egptr() - gptr()));
    gbump(static_cast<int>(buffered));
    count -= buffered;
    // A pipe cannot seek.
    if (count > 0 && gzseek(file_.get(), static_cast<z_off_t>(count), SEEK_CUR) >= 0) return;
  }
}

FileBuffer::int_type FileBuffer::underflow() {
  const int count = gzread(file_.get(), bytes_.data(), static_cast<unsigned>(bytes_.size()));
  int status = Z_OK;
  // zlib's message starts with the file's name.
  const std::string message = gzerror(file_.get(), &status);
  if (status != Z_OK)
    fail((status == Z_ERRNO ? "" : "its gzip data is damaged: ") + message.substr(message.rfind(": ") + 2));
  setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
  return count > 0 ? traits_type::to_int_type(bytes_.front()) : traits_type::eof();
}

void FileBuffer::fail(const std::string& why) const { throw Error("cannot read " + path_.string() + ": " + why); }

} // namespace asterism::detail
