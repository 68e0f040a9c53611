#include "support/image_files.hpp"

#include <libexif/exif-data.h>
#include <png.h>
#include <turbojpeg.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>

namespace example {
namespace {

Image blank_image(std::size_t rows, std::size_t cols) {
  if (rows * cols > most_pixels)
    throw std::runtime_error("it has " + std::to_string(cols) + " x " + std::to_string(rows) +
                             " pixels, and the limit is " + std::to_string(most_pixels));
  return {rows, cols, std::vector<Rgba>(rows * cols)};
}

Image decode_png(std::string_view file) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  const auto check = [&](int succeeded) {
    if (succeeded == 0) throw std::runtime_error(std::string("the PNG is damaged or cut short (") + png.message + ")");
  };
  check(png_image_begin_read_from_memory(&png, file.data(), file.size()));
  Image image = blank_image(png.height, png.width);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // as viewers take a 16-bit file that names no gamma
  check(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr));
  return image;
}

// The EXIF orientation, from 1 to 8.
int orientation_of(const unsigned char* bytes, std::size_t size) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(bytes, static_cast<unsigned>(size)), exif_data_unref);
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
}

Image turned_upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool rows_reversed = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool cols_reversed = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  Image upright = transposed ? blank_image(stored.cols, stored.rows) : blank_image(stored.rows, stored.cols);
  for (std::size_t row = 0; row < stored.rows; ++row) {
    for (std::size_t col = 0; col < stored.cols; ++col) {
      const std::size_t i = rows_reversed ? stored.rows - 1 - row : row;
      const std::size_t j = cols_reversed ? stored.cols - 1 - col : col;
      upright.pixels[transposed ? j * upright.cols + i : i * upright.cols + j] = stored.pixels[row * stored.cols + col];
    }
  }
  return upright;
}

Image decode_jpeg(std::string_view file) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  const auto check = [&](int status) {
    if (status != 0)
      throw std::runtime_error(std::string("the JPEG is damaged or cut short (") + tjGetErrorStr2(decoder.get()) + ")");
  };
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  int cols = 0;
  int rows = 0;
  int subsampling = 0;
  int colours = 0;
  check(tjDecompressHeader3(decoder.get(), bytes, file.size(), &cols, &rows, &subsampling, &colours));
  if (colours == TJCS_CMYK || colours == TJCS_YCCK) throw std::runtime_error("it is a CMYK JPEG; save it as RGB");
  Image image = blank_image(static_cast<std::size_t>(rows), static_cast<std::size_t>(cols));
  check(tjDecompress2(decoder.get(), bytes, file.size(), reinterpret_cast<unsigned char*>(image.pixels.data()), cols, 0,
                      rows, TJPF_RGBA, 0));
  return turned_upright(std::move(image), orientation_of(bytes, file.size()));
}

Image decode_file(const std::string& path) {
  if (std::filesystem::is_directory(path)) throw std::runtime_error("it is a folder");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error(std::generic_category().message(errno));
  // The signature comes first, so that a large file of another kind is not read.
  std::string signature(3, '\0');
  stream.read(signature.data(), std::ssize(signature));
  if (stream.gcount() == 0) throw std::runtime_error("it is empty");
  const bool is_png = signature == "\x89PN";
  if (!is_png && signature != "\xff\xd8\xff") throw std::runtime_error("it is neither a PNG nor a JPEG");
  std::ostringstream file;
  file << signature << stream.rdbuf();
  return is_png ? decode_png(file.view()) : decode_jpeg(file.view());
}

} // namespace

Image read_image(const std::string& path) {
  try {
    return decode_file(path);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot read " + path + ": " + error.what());
  }
}

void write_png(const std::string& path, const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(image.cols);
  png.height = static_cast<png_uint_32>(image.rows);
  png.format = PNG_FORMAT_RGBA;
  if (png_image_write_to_file(&png, path.c_str(), 0, image.pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error("cannot write " + path + ": " + png.message);
}

} // namespace example
