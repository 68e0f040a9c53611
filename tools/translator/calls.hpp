// Prints the calls that are left after inlining: math, LLVM's intrinsics, and those of detail/translation.hpp.
#pragma once

#include "tools/translator/values.hpp"

#include <llvm/IR/Instructions.h>

namespace asterism::translator {

std::string print_call(Values& values, const llvm::CallInst& call);

// One member of what an intrinsic gives, where that is a pair.
std::string member_of_pair(Values& values, const llvm::ExtractValueInst& member);

// OpenCL's name for it, or nothing if it is no function of reals.
std::string math_function_of(const llvm::CallInst& call);

} // namespace asterism::translator
