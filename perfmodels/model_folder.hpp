// StarPU's folder of models, which holds ours too.
#pragma once

#include <filesystem>
#include <string>

namespace asterism::detail {

// Both by StarPU's own rules.
std::filesystem::path starpu_folder();
std::string host_name();

// Where our own files are. It need not exist.
std::filesystem::path own_model_folder();

} // namespace asterism::detail
