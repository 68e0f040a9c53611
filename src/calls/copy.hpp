// Copies a container as a call, so that the copy is made wherever the data is.
#pragma once

#include "src/memory/storage.hpp"

namespace asterism::detail {

// `shape` only guides the cut.
void submit_copy(const std::shared_ptr<Storage>& to, const std::shared_ptr<Storage>& from, const Shape& shape,
                 KindMask kinds);

} // namespace asterism::detail
