// A copy of each function's timings for starpu_perfmodel_display and starpu_perfmodel_plot. StarPU aborts at a damaged
// file, so it is never asked to read these.
#pragma once

#include "perfmodels/stored_model.hpp"
#include "src/runtime/machine.hpp"

namespace asterism::detail {

// StarPU must be running. Nothing is written if the folder cannot be.
void write_starpu_histories(const StoredModel& model, const Machine& machine);

std::vector<std::filesystem::path> starpu_history_files();

} // namespace asterism::detail
