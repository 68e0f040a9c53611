#pragma once

namespace asterism::tools {

// `asterism info`. Throws after printing what it can, if the runtime does not start.
void print_info();

} // namespace asterism::tools
