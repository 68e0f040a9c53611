// What the vendors' routines for matrix products share. Each library is loaded when it is first of use, if it is there.
#pragma once

#include <asterism/detail/call.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <complex>

namespace asterism::detail {

// Whole rows of a product. Matrices are in row-major order.
struct ProductRows {
  // The matrices' places among the call's arguments.
  static constexpr std::size_t out = 0, left = 3, right = 6;

  // None if the piece is no such thing, or if the product is too small or too thin to gain from a vendor's routine.
  static std::optional<ProductRows> of(const Call& call, std::size_t first, std::size_t last) {
    constexpr std::size_t least_extent = 8;
    constexpr double least_multiplications = 1 << 18;
    if (!call.options.product) return std::nullopt;
    const MatrixProduct& product = *call.options.product;
    const auto& of_left = call.arguments[left].shape.extent;
    const auto& of_right = call.arguments[right].shape.extent;
    const std::size_t all_rows = of_left[product.transposes_left ? 1 : 0];
    const std::size_t inner = of_left[product.transposes_left ? 0 : 1];
    const std::size_t cols = of_right[product.transposes_right ? 0 : 1];
    const auto [least, greatest] = std::minmax({all_rows, inner, cols});
    if (least < least_extent || greatest > INT_MAX || first % cols != 0 || last % cols != 0 ||
        static_cast<double>(all_rows * inner) * static_cast<double>(cols) < least_multiplications)
      return std::nullopt;
    return ProductRows{product,
                       static_cast<int>((last - first) / cols),
                       static_cast<int>(inner),
                       static_cast<int>(cols),
                       static_cast<int>(of_left[1]),
                       static_cast<int>(of_right[1]),
                       call.recipe->result.bytes,
                       first,
                       first / cols * (product.transposes_left ? 1 : inner)};
  }

  [[nodiscard]] void* out_in(const Piece& piece) const {
    return static_cast<std::byte*>(piece.data[out]) + first_out * element_bytes;
  }
  [[nodiscard]] void* left_in(const Piece& piece) const {
    return static_cast<std::byte*>(piece.data[left]) + first_left * element_bytes;
  }

  // A real number is the first half of a complex one.
  [[nodiscard]] const void* one() const {
    static constexpr std::complex<float> narrow = 1;
    static constexpr std::complex<double> wide = 1;
    return product.letter == 's' || product.letter == 'c' ? static_cast<const void*>(&narrow) : &wide;
  }
  [[nodiscard]] static const void* zero() {
    static constexpr std::complex<double> any = 0;
    return &any;
  }

  [[nodiscard]] char capital() const { return static_cast<char>(product.letter - 'a' + 'A'); }

  MatrixProduct product;
  int rows, inner, cols;
  int left_stride, right_stride;
  std::size_t element_bytes;
  std::size_t first_out, first_left; // the elements at which these rows start
};

// Null if the library is null or lacks it.
template <class Function>
Function* routine_of(void* library, const std::string& name) {
  return library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name.c_str()));
}

} // namespace asterism::detail
