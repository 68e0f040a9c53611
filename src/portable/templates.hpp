#pragma once

#include <string_view>

namespace asterism::detail::portable {

// The text of a file under codelets/, embedded when the library was built.
std::string_view kernel_template(std::string_view path);

} // namespace asterism::detail::portable
