#include "src/files/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace asterism::detail {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

template <class T>
WideNumber decode(const std::byte* from) {
  T number{};
  std::memcpy(&number, from, sizeof number);
  if constexpr (std::is_arithmetic_v<T>) return static_cast<long double>(number);
  else return number;
}

WideNumber decode_bool(const std::byte* from) { return *from != std::byte{0} ? 1 : 0; }

WideNumber decode_half(const std::byte* from) {
  const auto bits = static_cast<int>(decode<std::uint16_t>(from).real());
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const long double size = exponent < 31
                               ? std::ldexp(exponent == 0 ? fraction : fraction + 1024, std::max(exponent, 1) - 25)
                           : fraction == 0 ? HUGE_VAL
                                           : std::nan("");
  return bits >> 15 != 0 ? -size : size;
}

template <class T>
bool encode(const WideNumber& wide, std::byte* to) {
  const long double real = wide.real();
  const bool is_special = std::is_floating_point_v<T> && !std::isfinite(real);
  if (wide.imag() != 0 ||
      !(is_special || (real >= std::numeric_limits<T>::lowest() && real <= std::numeric_limits<T>::max())))
    return false;
  const auto number = static_cast<T>(real);
  std::memcpy(to, &number, sizeof number);
  return is_special || static_cast<long double>(number) == real;
}

template <class Real>
bool encode_complex(const WideNumber& wide, std::byte* to) {
  return encode<Real>(wide.real(), to) && encode<Real>(wide.imag(), to + sizeof(Real));
}

template <class T>
constexpr NumberCodec plain(char kind, const char* name) {
  return {{kind, sizeof(T)}, name, decode<T>, encode<T>};
}

constexpr std::array codecs{NumberCodec{{'b', 1}, "bool", decode_bool, encode<bool>},
                            plain<std::int8_t>('i', "int8"),
                            plain<std::int16_t>('i', "int16"),
                            plain<std::int32_t>('i', "int32"),
                            plain<std::int64_t>('i', "int64"),
                            plain<std::uint8_t>('u', "uint8"),
                            plain<std::uint16_t>('u', "uint16"),
                            plain<std::uint32_t>('u', "uint32"),
                            plain<std::uint64_t>('u', "uint64"),
                            NumberCodec{{'f', 2}, "float16", decode_half, nullptr},
                            plain<float>('f', "float32"),
                            plain<double>('f', "float64"),
                            NumberCodec{{'c', 8}, "complex64", decode<std::complex<float>>, encode_complex<float>},
                            NumberCodec{{'c', 16}, "complex128", decode<std::complex<double>>, encode_complex<double>}};

} // namespace

const NumberCodec* codec_of(NumberType type) {
  const auto* const found = std::ranges::find(codecs, type, &NumberCodec::type);
  return found != codecs.end() ? found : nullptr;
}

} // namespace asterism::detail
