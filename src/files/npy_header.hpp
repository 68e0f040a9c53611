// The start of a .npy file: a Python dictionary with the type of its numbers, their order and their shape.
#pragma once

#include "src/files/file_buffer.hpp"
#include "src/files/numbers.hpp"

#include <vector>

namespace asterism::detail {

struct NpyHeader {
  const NumberCodec* codec = nullptr;
  bool is_big_endian = false;
  bool is_in_fortran_order = false;
  std::vector<std::size_t> extents;
  std::size_t bytes = 0; // of the header itself
};

NpyHeader read_npy_header(FileBuffer& file);
std::string npy_header_of(NumberType type, const Shape& shape);

} // namespace asterism::detail
