// StarPU tries a failed allocation again for ever. This ends the program instead, once nothing can change.
#pragma once

#include <cstddef>

namespace asterism::detail {

// A task there has started or ended. It will free memory, however long it takes.
void count_running_task(unsigned node, int change);

// By the driver, though StarPU counted enough free memory.
void note_refused_allocation(unsigned node, std::size_t bytes);

} // namespace asterism::detail
