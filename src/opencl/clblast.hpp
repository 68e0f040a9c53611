#pragma once

#include "src/matrix_product.hpp"
#include "src/opencl/device.hpp"
#include "src/portable/launch.hpp"

namespace asterism::detail::opencl {

// Returns false if there is no CLBlast, or if that does not suit the device.
bool multiply_with_clblast(const ProductRows& rows, const ClDevice& device, const portable::Launch& launch);

} // namespace asterism::detail::opencl
