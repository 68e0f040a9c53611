// Lists a flattened function's operations, from which the library predicts its cost. src/features/outline.hpp has the
// format.
#pragma once

#include "tools/translator/entry.hpp"

namespace llvm {
class Function;
} // namespace llvm

namespace asterism::translator {

// The function must be one that can be printed. It gives nothing if data decides how long one of its loops is.
std::string outline(llvm::Function& function, const std::vector<Move>& moves);

} // namespace asterism::translator
