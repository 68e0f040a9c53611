// `asterism models`: shows or deletes what has been learnt.
#pragma once

#include <filesystem>

namespace asterism::tools {

void list_models();
void plot_models(const std::filesystem::path& file);
void reset_platform_models();
void reset_function_models();

} // namespace asterism::tools
