// Loads NumPy's .npy files. Each rank reads its own rows.
#include "src/files/npy_header.hpp"
#include "src/memory/shape.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

#include <algorithm>
#include <sstream>
#include <utility>

namespace asterism::detail {
namespace {

// Before any memory is asked for.
Shape checked_shape(const FileBuffer& file, const NpyHeader& header, int rank) {
  if (std::ssize(header.extents) != rank) {
    std::string extents;
    for (const std::size_t extent : std::span(header.extents).first(std::min<std::size_t>(header.extents.size(), 8)))
      extents += (extents.empty() ? "" : ", ") + std::to_string(extent);
    file.fail("its array has " + std::to_string(header.extents.size()) + " axes, with the shape (" + extents +
              "), but the container has " + std::to_string(rank));
  }
  Shape shape{rank};
  std::ranges::copy(header.extents, shape.extent.begin());
  std::size_t bytes = 0;
  try {
    bytes = checked_size(shape, sizeof(std::complex<double>)) * header.codec->type.bytes;
  } catch (const Error&) {
    file.fail("its shape is too large");
  }
  if (const std::uintmax_t held = file.most_bytes() - header.bytes; bytes > held)
    file.fail("the file is cut short: its header announces " + to_string(shape) + " numbers, which take " +
              std::to_string(bytes) + " bytes, but it holds at most " + std::to_string(held));
  return shape;
}

// The flat indices of a container, in the order of a file. Only C's order can start in the middle.
class FileOrder {
public:
  FileOrder(const Shape& shape, bool is_fortrans, std::size_t first)
      : shape_(is_fortrans ? shape : Shape{1, {shape.size()}}), strides_(strides_of(shape_)), at_{first}, flat_(first) {
  }

  std::size_t next() {
    const std::size_t given = flat_;
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(shape_.rank); ++axis) {
      flat_ += static_cast<std::size_t>(strides_[axis]);
      if (++at_[axis] < shape_.extent[axis]) break;
      flat_ -= std::exchange(at_[axis], 0) * static_cast<std::size_t>(strides_[axis]);
    }
    return given;
  }

private:
  Shape shape_;
  Strides strides_;
  std::array<std::size_t, max_rank> at_;
  std::size_t flat_;
};

void read_numbers(FileBuffer& file, const NpyHeader& header, std::span<std::byte> into) {
  if (file.sgetn(reinterpret_cast<char*>(into.data()), std::ssize(into)) < std::ssize(into))
    file.fail("the file is cut short: it has fewer numbers than its header announces");
  const NumberType type = header.codec->type;
  const std::size_t word = type.kind == 'c' ? type.bytes / 2 : type.bytes;
  for (std::size_t at = 0; header.is_big_endian && at < into.size(); at += word)
    std::ranges::reverse(into.subspan(at, word));
}

// Some flat indices, or some places in a file.
struct IndexRange {
  std::size_t first, last;
};

// Keeps those of the numbers read that are this rank's own.
void convert_numbers(FileBuffer& file, const NpyHeader& header, const Shape& shape, const NumberCodec& wanted,
                     IndexRange read, IndexRange own, std::byte* elements) {
  constexpr std::size_t at_once = 4096;
  const std::size_t bytes = header.codec->type.bytes;
  std::vector<std::byte> buffer(at_once * bytes);
  FileOrder order(shape, header.is_in_fortran_order, read.first);
  for (std::size_t done = read.first; done < read.last; done += at_once) {
    const std::span some = std::span(buffer).first(std::min(at_once, read.last - done) * bytes);
    read_numbers(file, header, some);
    for (std::size_t at = 0; at < some.size(); at += bytes) {
      const std::size_t index = order.next();
      if (index < own.first || index >= own.last) continue;
      const WideNumber number = header.codec->decode(&some[at]);
      if (wanted.encode(number, elements + index * wanted.type.bytes)) continue;
      std::ostringstream value;
      value.precision(header.codec->type.kind == 'f' || header.codec->type.kind == 'c' ? 17 : 20);
      if (header.codec->type.kind == 'c') value << number;
      else value << number.real();
      file.fail("element " + std::to_string(index) + " is the " + header.codec->name + " " + value.str() +
                ", which does not convert exactly to " + wanted.name);
    }
  }
}

// In Fortran's order a rank's rows lie all over the file.
void read_own_rows(FileBuffer& file, const NpyHeader& header, NumberType wanted, const Shape& shape, OwnRows rows,
                   std::byte* elements) {
  const std::size_t row = shape.size() == 0 ? 0 : shape.size() / shape.extent[0];
  const IndexRange own{rows.first * row, (rows.first + rows.count) * row};
  const bool is_in_order = !header.is_in_fortran_order || shape.rank == 1;
  const IndexRange read = is_in_order ? own : IndexRange{0, shape.size()};
  file.skip(read.first * header.codec->type.bytes);
  // A file may have any byte for true.
  if (header.codec->type == wanted && wanted.kind != 'b' && is_in_order)
    read_numbers(file, header, {elements + own.first * wanted.bytes, (own.last - own.first) * wanted.bytes});
  else convert_numbers(file, header, shape, *codec_of(wanted), read, own, elements);
  if (read.last == shape.size() && file.sgetc() != FileBuffer::traits_type::eof())
    file.fail("it goes on past the " + to_string(shape) +
              " numbers that its header announces. Save one array in a file");
}

// All ranks throw the first Error that any of them meets.
void attempt_on_all_ranks(const std::function<void()>& work) {
  std::string message;
  try {
    work();
  } catch (const Error& error) {
    message = error.what();
  }
  for (const std::string& each : values_of_ranks("load_npy()", message))
    if (!each.empty()) throw Error(each);
}

} // namespace

Contents read_npy(const std::filesystem::path& path, NumberType wanted, int rank) {
  std::unique_ptr<FileBuffer> file;
  NpyHeader header{};
  Contents contents;
  attempt_on_all_ranks([&] {
    file = std::make_unique<FileBuffer>(path);
    header = read_npy_header(*file);
    contents.shape = checked_shape(*file, header, rank);
  });
  contents.storage = make_storage(contents.shape, wanted.bytes, nullptr);
  const std::shared_ptr<void> view = open_own_rows({&contents}, HostAccess::Write);
  attempt_on_all_ranks([&] {
    read_own_rows(*file, header, wanted, contents.shape, own_rows_of({&contents}), static_cast<std::byte*>(view.get()));
  });
  return contents;
}

} // namespace asterism::detail
