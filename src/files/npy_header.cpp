#include "src/files/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace asterism::detail {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t longest_npy_header = 1 << 16;

std::string take_bytes(FileBuffer& file, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(static_cast<std::size_t>(file.sgetn(bytes.data(), static_cast<std::streamsize>(count))));
  return bytes;
}

class HeaderParser {
public:
  HeaderParser(const FileBuffer& file, std::string_view text) : file_(&file), rest_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    std::vector<std::string_view> keys;
    expect("{");
    while (!take("}")) {
      const std::string_view key = keys.emplace_back(quoted());
      expect(":");
      if (key == "descr") read_type(header);
      else if (key == "shape") header.extents = extents();
      else if (key != "fortran_order") fail("a key is not descr, fortran_order or shape");
      else if (take("True")) header.is_in_fortran_order = true;
      else expect("False");
      take(",");
    }
    for (const char* key : {"descr", "fortran_order", "shape"})
      if (std::ranges::count(keys, key) != 1) fail(std::string("it must have ") + key + " once");
    return header;
  }

private:
  [[noreturn]] void fail(const std::string& why) const { file_->fail("its header is damaged: " + why); }

  bool take(std::string_view word) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!take(word)) fail("a " + std::string(word) + " is missing");
  }

  std::string_view quoted() {
    const std::size_t end = take("'") ? rest_.find('\'') : take("\"") ? rest_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) fail("a quote is missing");
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  void read_type(NpyHeader& header) {
    if (take("[")) file_->fail("it holds records with named fields. Save each field as an array of its own");
    std::string type(quoted().substr(0, 20));
    std::ranges::replace_if(type, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    header.is_big_endian = type.starts_with('>');
    const std::size_t kind = std::min(type.find_first_not_of("<>|="), type.size());
    std::size_t bytes = 0;
    const char* const end = type.data() + type.size();
    if (kind < type.size() && std::from_chars(&type[kind] + 1, end, bytes).ptr == end)
      header.codec = codec_of({type[kind], bytes});
    if (type[kind] == 'O') file_->fail("it holds pickled Python objects, not numbers");
    if (header.codec == nullptr)
      file_->fail("its elements have the type '" + type +
                  "', which is no integer, bool, or real or complex number of up to 64 bits");
  }

  std::vector<std::size_t> extents() {
    std::vector<std::size_t> all;
    expect("(");
    while (!take(")")) {
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), all.emplace_back());
      if (error == std::errc::result_out_of_range) file_->fail("its shape is too large");
      if (error != std::errc()) fail("the shape must be whole numbers with no sign");
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      take("L"); // of Python 2
      if (!take(",") && !rest_.starts_with(')')) fail("a , is missing in the shape");
    }
    return all;
  }

  const FileBuffer* file_;
  std::string_view rest_;
};

} // namespace

NpyHeader read_npy_header(FileBuffer& file) {
  const std::string start = take_bytes(file, npy_magic.size());
  if (start.empty()) file.fail("the file is empty");
  if (start.starts_with("PK"))
    file.fail("it is a zip archive, as a .npz file is. Unzip it, and load one of its .npy files");
  if (!npy_magic.starts_with(start)) file.fail("it is not a .npy file, which starts with \\x93NUMPY");
  std::size_t taken = start.size();
  const auto take_all = [&](std::size_t count) {
    std::string bytes = take_bytes(file, count);
    if (bytes.size() < count) file.fail("the file is cut short in its header");
    taken += count;
    return bytes;
  };
  const int version = static_cast<unsigned char>(take_all(2)[0]);
  if (version < 1 || version > 3)
    file.fail("its format has version " + std::to_string(version) + ", but only 1 to 3 are known");
  std::size_t length = 0;
  for (int shift = 0; const char byte : take_all(version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (length > longest_npy_header)
    file.fail("its header is past the limit of " + std::to_string(longest_npy_header) + " bytes");
  NpyHeader header = HeaderParser(file, take_all(length)).parse();
  header.bytes = taken;
  return header;
}

std::string npy_header_of(NumberType type, const Shape& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t before_the_text = npy_magic.size() + 4;
  std::string text = std::string("{'descr': '") + (type.bytes == 1 ? '|' : '<') + type.kind +
                     std::to_string(type.bytes) + "', 'fortran_order': False, 'shape': (";
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(shape.rank); ++axis)
    text += (axis == 0 ? "" : ", ") + std::to_string(shape.extent[axis]);
  text += shape.rank == 1 ? ",), }" : "), }";
  text.resize(round_up(before_the_text + text.size() + 1, alignment) - before_the_text - 1, ' ');
  text += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

} // namespace asterism::detail
