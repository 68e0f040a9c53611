// Reads Clang's IR, and reduces it to one flat function for each entry.
#pragma once

#include "tools/translator/entry.hpp"

#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace asterism::translator {

// What an entry runs: with everything inlined, and on plain numbers only.
struct Code {
  llvm::Function* function;
  std::string name; // as the user knows it
  Location location;
  std::string callee{}; // the symbol, if the entry takes a pointer to a function
};

struct ClangEntry : Entry {
  // A pointer has one for each function of its type whose address the file takes.
  std::vector<Code> codes;
};

class ClangModule {
public:
  explicit ClangModule(const std::string& bitcode);
  ClangModule(const ClangModule&) = delete;
  ClangModule& operator=(const ClangModule&) = delete;
  ~ClangModule();

  std::vector<ClangEntry> entries;

private:
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
};

} // namespace asterism::translator
