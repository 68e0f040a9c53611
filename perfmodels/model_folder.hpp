// StarPU's folder of models, which holds ours too.
#pragma once

#include <filesystem>

namespace asterism::detail {

// By StarPU's own rules.
std::filesystem::path starpu_folder();

// Where our own files are. It need not exist.
std::filesystem::path own_model_folder();

} // namespace asterism::detail
