#include "src/portable/constants.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace asterism::detail::portable {
namespace {

// The value's bytes in groups of `width`, each as an unsigned number.
std::string list_words(const Definition& constant, std::size_t width) {
  static_assert(std::endian::native == std::endian::little);
  std::string list;
  for (std::size_t at = 0; at < constant.value_bytes; at += width) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(constant.value) + at, width);
    list += (at == 0 ? "" : ", ") + std::to_string(word) + "UL";
  }
  return list;
}

std::string spell_real(const void* bytes, bool is_float) {
  float narrow = 0;
  double value = 0;
  std::memcpy(is_float ? static_cast<void*>(&narrow) : &value, bytes, is_float ? sizeof narrow : sizeof value);
  if (is_float) value = narrow;
  const std::string sign = std::signbit(value) ? "-" : "";
  if (!std::isfinite(value)) return sign + (std::isnan(value) ? "__builtin_nanf(\"\")" : "__builtin_inff()");
  std::array<char, 32> digits{};
  const auto written = std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::hex);
  return sign + "0x" + std::string(digits.data(), written.ptr) + (is_float ? "f" : "");
}

std::string list_reals(const Definition& constant) {
  std::string list;
  for (std::size_t at = 0; at < constant.value_bytes; at += constant.type.bytes)
    list += (at == 0 ? "" : ", ") +
            spell_real(static_cast<const std::byte*>(constant.value) + at, constant.type.bytes == 4);
  return list;
}

} // namespace

SpeltConstant spell_constant(const Definition& constant, const std::string& type, const std::string& name,
                             const std::string& bounds) {
  const std::string_view builtin = constant.type.builtin != nullptr ? constant.type.builtin : "";
  if (builtin.empty() || builtin.starts_with("Index"))
    return {"__constant union { uchar bytes[" + std::to_string(constant.value_bytes) + "]; " + type + " value" +
                bounds + "; } " + name + " = {{" + list_words(constant, 1) + "}};\n",
            name + ".value"};
  const std::string list =
      builtin == "float" || builtin == "double" ? list_reals(constant) : list_words(constant, constant.type.bytes);
  return {"__constant " + type + " " + name + bounds + " = " + (bounds.empty() ? list : "{" + list + "}") + ";\n",
          name};
}

} // namespace asterism::detail::portable
