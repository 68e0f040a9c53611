// Prints the instructions that read and write memory.
#pragma once

#include "tools/translator/values.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace asterism::translator {

std::string print_load(Values& values, const llvm::LoadInst& load);
std::string print_store(Values& values, const llvm::StoreInst& store);
// memcpy, memmove and memset.
std::string print_block(Values& values, const llvm::MemIntrinsic& block);
// Between two private arrays that are aligned to 8 bytes.
std::string print_move(const std::string& to, const std::string& from, const Move& move);

} // namespace asterism::translator
