// StarPU aborts where it cannot allocate, so a container is refused while there is still room for its bookkeeping.
#pragma once

#include <cstddef>

namespace asterism::detail {

// Throws std::bad_alloc if a new container of that size leaves the process too little. Most calls only count.
void check_headroom_after(std::size_t container_bytes);

} // namespace asterism::detail
