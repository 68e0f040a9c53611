#include "tools/translator/clang_module.hpp"

#include "tools/translator/clang_pass.hpp"
#include "tools/translator/flatten.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace asterism::translator {
namespace {

using llvm::DIType;
namespace dwarf = llvm::dwarf;

// Without typedefs and qualifiers.
const DIType* bare(const DIType* type) {
  const bool is_alias =
      type != nullptr && llvm::is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                             dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type},
                                            type->getTag());
  return is_alias ? bare(llvm::cast<llvm::DIDerivedType>(type)->getBaseType()) : type;
}

const DIType* pointee_of(const DIType* pointer) {
  const auto* const derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(bare(pointer));
  return derived != nullptr ? bare(derived->getBaseType()) : nullptr;
}

Type type_from(const DIType* given);

Type record_from(const llvm::DICompositeType& record) {
  if (record.isForwardDecl() || record.getVTableHolder() != nullptr) return {Type::Kind::Unknown};
  const llvm::StringRef name = record.getName();
  Type type{name.empty() ? Type::Kind::Closure : Type::Kind::Record,
            record.getSizeInBits() / 8,
            name.split('<').first.str(),
            {path_of(record), record.getLine()}};
  for (const llvm::DINode* const element : record.getElements()) {
    const auto* const member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember() ||
        (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance))
      continue;
    type.members.push_back({member->getName().str(), member->getOffsetInBits(),
                            member->isBitField() ? member->getSizeInBits() : 0, type_from(member->getBaseType())});
  }
  return type;
}

Type type_from(const DIType* given) {
  const DIType* const type = bare(given);
  if (type == nullptr) return {};
  if (type->getTag() == dwarf::DW_TAG_base_type)
    return number_of(llvm::cast<llvm::DIBasicType>(type)->getEncoding(), type->getSizeInBits() / 8);
  const auto* const composite = llvm::dyn_cast<llvm::DICompositeType>(type);
  if (composite == nullptr)
    return {llvm::isa_and_nonnull<llvm::DISubroutineType>(pointee_of(type)) ? Type::Kind::FunctionAddress
                                                                            : Type::Kind::Address};
  if (type->getTag() == dwarf::DW_TAG_enumeration_type) return type_from(composite->getBaseType());
  if (type->getTag() != dwarf::DW_TAG_array_type) return record_from(*composite);
  return array_of(type_from(composite->getBaseType()), type->getSizeInBits() / 8);
}

// Its result and parameters, without their typedefs.
std::vector<std::pair<const DIType*, bool>> signature_of(const llvm::DISubroutineType& function) {
  std::vector<std::pair<const DIType*, bool>> types;
  for (const DIType* const type : function.getTypeArray()) {
    const bool is_address = llvm::isa_and_nonnull<llvm::DIDerivedType>(bare(type));
    types.emplace_back(is_address ? pointee_of(type) : bare(type), is_address);
  }
  return types;
}

// A copy of `run` in which the pointer is a constant.
Code code_calling(llvm::Function& callee, llvm::Function& run) {
  llvm::ValueToValueMapTy ignored;
  llvm::Function* const copy = llvm::CloneFunction(&run, ignored);
  auto pointer =
      std::make_unique<llvm::GlobalVariable>(callee.getType(), true, llvm::GlobalValue::PrivateLinkage, &callee);
  copy->getArg(1)->replaceAllUsesWith(pointer.get());
  run.getParent()->insertGlobalVariable(pointer.release());
  const llvm::DISubprogram& declared = *callee.getSubprogram();
  return {
      copy, declared.getName().split('<').first.str(), {path_of(declared), declared.getLine()}, callee.getName().str()};
}

ClangEntry entry_from(const llvm::Function& key, llvm::Function& run, const std::vector<llvm::Function*>& pointed_to) {
  const llvm::DITypeRefArray declared = key.getSubprogram()->getType()->getTypeArray();
  std::vector<Type> types;
  for (unsigned index = 1; index < declared.size(); ++index) types.push_back(type_from(pointee_of(declared[index])));
  ClangEntry entry{entry_of(key.getName().str(), std::move(types), key.getSubprogram()->getScope()->getName().str()),
                   {}};
  const Type& function = entry.function;
  if (function.kind != Type::Kind::FunctionAddress) {
    entry.codes.push_back({&run, function.name.empty() ? "lambda" : function.name, function.location});
    return entry;
  }
  const auto wanted = signature_of(*llvm::cast<llvm::DISubroutineType>(pointee_of(pointee_of(declared[1]))));
  for (llvm::Function* const callee : pointed_to)
    if (signature_of(*callee->getSubprogram()->getType()) == wanted) entry.codes.push_back(code_calling(*callee, run));
  return entry;
}

} // namespace

ClangModule::ClangModule(const std::string& bitcode) : context_(std::make_unique<llvm::LLVMContext>()) {
  llvm::SMDiagnostic error;
  module_ = llvm::parseIRFile(bitcode, error, *context_);
  if (!module_) throw std::runtime_error(error.getMessage().str());

  std::vector<llvm::Function*> keys;
  std::vector<llvm::Function*> pointed_to;
  std::map<const llvm::DIScope*, llvm::Function*> runs;
  for (llvm::Function& function : *module_) {
    const llvm::DISubprogram* const declared = function.getSubprogram();
    if (function.isDeclaration() || declared == nullptr) continue;
    if (is_key_symbol(function.getName().str())) keys.push_back(&function);
    else if (declared->getName() == "run_on_device") runs[declared->getScope()] = &function;
    else if (function.hasAddressTaken() && is_users_file(path_of(*declared))) pointed_to.push_back(&function);
  }

  std::vector<llvm::Function*> roots;
  for (const llvm::Function* const key : keys) {
    entries.push_back(entry_from(*key, *runs.at(key->getSubprogram()->getScope()), pointed_to));
    for (const Code& code : entries.back().codes) roots.push_back(code.function);
  }
  flatten(*module_, roots);
}

ClangModule::~ClangModule() = default;

} // namespace asterism::translator
