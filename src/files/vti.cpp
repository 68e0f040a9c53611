// VTK's XML image data, as ParaView reads it. The numbers are in Base64, so that the file is well-formed XML.
#include "src/files/replacing.hpp"
#include "src/memory/shape.hpp"

#include <asterism/detail/array_files.hpp>

#include <iconv.h>

#include <algorithm>
#include <climits>
#include <set>

namespace asterism::detail {
namespace {

bool is_xml_text(std::string text) {
  std::u32string letters(text.size(), U' ');
  char* from = text.data();
  char* to = reinterpret_cast<char*>(letters.data());
  std::size_t left = text.size();
  std::size_t room = letters.size() * sizeof(char32_t);
  iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  return left == 0 && std::ranges::all_of(letters, [](char32_t letter) {
           return letter == U'\t' || letter == U'\n' || letter == U'\r' || (letter >= U' ' && letter < 0xFFFE) ||
                  (letter > 0xFFFF && letter <= 0x10FFFF);
         });
}

std::string as_attribute(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
    case '&': escaped += "&amp;"; break;
    case '<': escaped += "&lt;"; break;
    case '>': escaped += "&gt;"; break;
    case '"': escaped += "&quot;"; break;
    case '\t':
    case '\n':
    case '\r': escaped += "&#" + std::to_string(int{letter}) + ";"; break;
    default: escaped += letter;
    }
  }
  return '"' + escaped + '"';
}

// The number of bytes, and then the bytes, as one text.
void write_counted_base64(std::ostream& file, const void* data, std::uint64_t count) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t all = sizeof count + count;
  const auto byte_at = [&](std::size_t at) -> std::uint64_t {
    return at < sizeof count ? count >> 8 * at & 255
           : at < all        ? static_cast<const unsigned char*>(data)[at - sizeof count]
                             : 0;
  };
  std::array<char, 1 << 14> text{};
  for (std::size_t at = 0; at < all && file;) {
    std::size_t length = 0;
    for (; at < all && length < text.size(); at += 3) {
      const std::uint64_t bits = byte_at(at) << 16 | byte_at(at + 1) << 8 | byte_at(at + 2);
      for (std::size_t digit = 0; digit < 4; ++digit)
        text[length++] = at + digit <= all ? digits[bits >> (18 - 6 * digit) & 63] : '=';
    }
    file.write(text.data(), static_cast<std::streamsize>(length));
  }
}

void write_field(std::ostream& file, const SavedArray& array) {
  const std::size_t parts = array.type.kind == 'c' ? 2 : 1;
  const char* const kind = array.type.kind == 'i'                             ? "Int"
                           : array.type.kind == 'u' || array.type.kind == 'b' ? "UInt"
                                                                              : "Float";
  file << "<DataArray type=\"" << kind << 8 * array.type.bytes / parts << "\" Name=" << as_attribute(array.name)
       << " NumberOfComponents=\"" << parts * array.components << "\" format=\"binary\">\n";
  write_counted_base64(file, array.elements.get(), array.shape.size() * array.components * array.type.bytes);
  file << "\n</DataArray>\n";
}

void check_fields(const std::filesystem::path& path, std::span<const SavedArray> arrays) {
  const Shape& shape = arrays.front().shape;
  if (shape.size() == 0 || std::ranges::max(shape.extent) > INT_MAX)
    refuse_to_write(path, "the shape is " + to_string(shape) + ", but an image has from 1 to " +
                              std::to_string(INT_MAX) + " points along each axis");
  std::set<std::string> names;
  for (const SavedArray& array : arrays) {
    if (array.name.empty() || !is_xml_text(array.name))
      refuse_to_write(path, "name " + std::to_string(names.size() + 1) +
                                " must be UTF-8 text that is not empty and has no control characters");
    if (!names.insert(array.name).second) refuse_to_write(path, "two containers have the name \"" + array.name + '"');
    if (array.shape != shape)
      refuse_to_write(path, '"' + array.name + "\" has shape " + to_string(array.shape) +
                                ", but the first container has shape " + to_string(shape));
  }
}

} // namespace

void write_vti(const std::filesystem::path& path, std::span<const SavedArray> arrays) {
  check_fields(path, arrays);
  const Shape& shape = arrays.front().shape;
  std::string extent;
  for (int axis = shape.rank - 1; axis > shape.rank - 4; --axis)
    extent += (extent.empty() ? "0 " : " 0 ") +
              std::to_string(axis >= 0 ? shape.extent[static_cast<std::size_t>(axis)] - 1 : 0);
  replace_file("save_vti()", path, Writing::ThroughADraft, [&](std::ostream& file) {
    file << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
         << "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
         << "<ImageData WholeExtent=\"" << extent << "\" Origin=\"0 0 0\" Spacing=\"1 1 1\">\n"
         << "<Piece Extent=\"" << extent << "\">\n<PointData Scalars=" << as_attribute(arrays.front().name) << ">\n";
    for (const SavedArray& array : arrays) write_field(file, array);
    file << "</PointData>\n</Piece>\n</ImageData>\n</VTKFile>\n";
  });
}

} // namespace asterism::detail
