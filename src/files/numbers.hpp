// Converts the numbers of a file, if that loses nothing.
#pragma once

#include <asterism/detail/array_files.hpp>

#include <complex>

namespace asterism::detail {

// It holds any of them exactly.
using WideNumber = std::complex<long double>;

struct NumberCodec {
  NumberType type;
  const char* name;
  WideNumber (*decode)(const std::byte* from);
  bool (*encode)(const WideNumber& number, std::byte* to); // false if it is not exact
};

// Null if there is no such type.
const NumberCodec* codec_of(NumberType type);

} // namespace asterism::detail
