// Prints a flattened function as OpenCL C. codelets/opencl/translated.cl describes the text.
#pragma once

#include "tools/translator/entry.hpp"

namespace llvm {
class Function;
} // namespace llvm

namespace asterism::translator {

// `state_bytes` is the size that Clang gives the function's object. Throws a Refusal.
std::string print(const llvm::Function& function, const std::vector<Move>& moves, std::uint64_t state_bytes);

// C's operator for a binary instruction, or for a comparison.
std::string sign_of(unsigned opcode);
std::string sign_of_comparison(unsigned predicate);

} // namespace asterism::translator
