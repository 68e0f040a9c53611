// Finds Clang's twin of each of the host compiler's entries. The compilers name lambdas differently, so the symbols do
// not tell.
#pragma once

#include "tools/translator/clang_module.hpp"

namespace asterism::translator {

// For each entry of the host, those of Clang that cannot be told from its twin. There are none if the compilers seem to
// have read different programs.
std::vector<std::vector<const ClangEntry*>> match(const std::vector<Entry>& on_host,
                                                  const std::vector<ClangEntry>& in_clang);

} // namespace asterism::translator
