#pragma once

#include "src/matrix_product.hpp"

namespace asterism::detail {

// On the calling thread. Returns false if there is no OpenBLAS.
bool multiply_with_openblas(const ProductRows& rows, const Piece& piece);

} // namespace asterism::detail
