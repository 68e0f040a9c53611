// The names and types that a function's values have in OpenCL C. Every integer is unsigned there, and zero above its
// width.
#pragma once

#include "tools/translator/entry.hpp"

#include <llvm/IR/Function.h>

#include <map>

namespace asterism::translator {

// OpenCL 1.2 has no generic pointers. One that may point into several spaces has a variable for each, and a tag.
enum class Space : unsigned { Private = 1, Global = 2, Constant = 4, Null = 8 };

const char* keyword_of(Space space);

class Values {
public:
  explicit Values(const llvm::Function& function);

  // The instruction that a refusal blames.
  const llvm::Instruction* current = nullptr;
  [[noreturn]] void refuse(const std::string& why) const;

  std::string type_of(const llvm::Type* type);
  std::string name_of(const llvm::Value* value);
  std::string number(const llvm::Value* value);
  std::string signed_number(const llvm::Value* value);
  // Cuts an expression to the width of that type.
  std::string fitted(const std::string& expression, const llvm::Type* type);

  // Without Null.
  [[nodiscard]] std::vector<Space> spaces_of(const llvm::Value* pointer) const;
  [[nodiscard]] bool has_tag(const llvm::Value* pointer) const;
  std::string tag_of(const llvm::Value* pointer);
  std::string address(const llvm::Value* pointer, Space space);
  // The statement for the space that it points into when it runs.
  std::string in_its_space(const llvm::Value* pointer, const std::function<std::string(Space)>& statement);

  // A value may have a second set of variables, whose names end in the suffix.
  std::string declaration(const llvm::Value* value, const std::string& suffix = "");
  std::string assignment(const llvm::Value* to, const llvm::Value* from, const std::string& suffix = "");
  std::string assignment_from_suffix(const llvm::Value* value, const std::string& suffix);

  // What must come before the function.
  [[nodiscard]] std::string preamble() const;

private:
  [[nodiscard]] unsigned mask_of(const llvm::Value* pointer) const;
  [[nodiscard]] unsigned inferred_mask(const llvm::Instruction& instruction) const;
  std::vector<std::pair<std::string, std::string>> variables_of(const llvm::Value* value);
  std::string table_of(const llvm::Value* constant);

  const llvm::DataLayout* layout_;
  std::map<const llvm::Value*, std::size_t> numbers_;
  std::map<const llvm::Value*, unsigned> masks_;
  unsigned stored_mask_ = 0; // of all pointers that are kept in memory
  std::map<const llvm::Value*, std::string> table_names_;
  std::string tables_;
  bool loads_pointers_ = false;
  bool uses_doubles_ = false;
};

} // namespace asterism::translator
