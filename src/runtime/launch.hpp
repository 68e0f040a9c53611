#pragma once

namespace asterism::detail {

// Whether mpirun or srun has started this process as one of several ranks that are to work together.
bool is_one_of_several();

} // namespace asterism::detail
