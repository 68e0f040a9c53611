// Turns Clang's unoptimised IR into the little that the printer knows.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class DIScope;
class Function;
class Module;
} // namespace llvm

namespace asterism::translator {

// Inlines all calls into the roots, splits their vectors into numbers, and drops the other functions.
void flatten(llvm::Module& module, const std::vector<llvm::Function*>& roots);

std::string path_of(const llvm::DIScope& scope);

} // namespace asterism::translator
