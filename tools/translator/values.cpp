#include "tools/translator/values.hpp"

#include "tools/translator/clang_pass.hpp"
#include "tools/translator/flatten.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace asterism::translator {
namespace {

// The least that OpenCL promises.
constexpr std::uint64_t most_constant_bytes = 64 << 10;

unsigned bit_of(Space space) { return static_cast<unsigned>(space); }

std::string suffix_of(Space space) { return space == Space::Private ? "p" : space == Space::Global ? "g" : "c"; }

unsigned bits_of_its_variable(const llvm::Type* integer) {
  return std::max(std::bit_ceil(integer->getIntegerBitWidth()), 8U);
}

} // namespace

const char* keyword_of(Space space) {
  return space == Space::Private ? "__private" : space == Space::Global ? "__global" : "AST_CONSTANT_SPACE";
}

Values::Values(const llvm::Function& function) : layout_(&function.getParent()->getDataLayout()) {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      const llvm::Value* const pointer = store != nullptr ? store->getValueOperand() : &instruction;
      if (!pointer->getType()->isPointerTy()) continue;
      loads_pointers_ |= llvm::isa<llvm::LoadInst>(instruction);
      const unsigned more = store != nullptr ? mask_of(pointer) : inferred_mask(instruction);
      unsigned& mask = store != nullptr ? stored_mask_ : masks_[pointer];
      has_grown |= (more & ~mask) != 0;
      mask |= more;
    }
  }
}

unsigned Values::inferred_mask(const llvm::Instruction& instruction) const {
  if (llvm::isa<llvm::AllocaInst>(instruction)) return bit_of(Space::Private);
  if (llvm::isa<llvm::LoadInst>(instruction)) return stored_mask_;
  if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return bit_of(call->getCalledOperand()->getName() == "asterism_address" ? Space::Global : Space::Private);
  unsigned mask = 0;
  for (const llvm::Value* const operand : instruction.operands())
    if (operand->getType()->isPointerTy()) mask |= mask_of(operand);
  return mask;
}

unsigned Values::mask_of(const llvm::Value* pointer) const {
  if (llvm::isa<llvm::Argument>(pointer)) return bit_of(Space::Private);
  if (llvm::isa<llvm::UndefValue>(pointer)) return 0;
  if (llvm::isa<llvm::ConstantPointerNull>(pointer)) return bit_of(Space::Null);
  if (llvm::isa<llvm::Constant>(pointer)) return bit_of(Space::Constant);
  const auto found = masks_.find(pointer);
  return found != masks_.end() ? found->second : 0;
}

void Values::refuse(const std::string& why) const {
  const llvm::DILocation* place = current != nullptr ? current->getDebugLoc().get() : nullptr;
  for (; place != nullptr; place = place->getInlinedAt())
    if (const std::string file = path_of(*place->getScope()); place->getLine() > 0 && is_users_file(file))
      throw Refusal{why, {file, place->getLine()}};
  throw Refusal{why};
}

std::string Values::type_of(const llvm::Type* type) {
  uses_doubles_ |= type->isDoubleTy();
  if (type->isFloatTy() || type->isDoubleTy()) return type->isFloatTy() ? "float" : "double";
  if (type->isFloatingPointTy()) refuse("it computes with a long double, or another type that devices lack");
  if (!type->isIntegerTy()) refuse("it uses a vector or a compound value that cannot be split into numbers");
  if (type->getIntegerBitWidth() > 64) refuse("it computes with an integer of over 64 bits");
  return std::array{"uchar", "ushort", "uint", "ulong"}.at(
      static_cast<std::size_t>(std::countr_zero(bits_of_its_variable(type) / 8)));
}

std::string Values::name_of(const llvm::Value* value) {
  return "v" + std::to_string(numbers_.try_emplace(value, numbers_.size()).first->second);
}

std::string Values::number(const llvm::Value* value) {
  const std::string type = type_of(value->getType());
  if (llvm::isa<llvm::UndefValue>(value)) return "(" + type + ")0";
  if (const auto* const integer = llvm::dyn_cast<llvm::ConstantInt>(value))
    return std::to_string(integer->getZExtValue()) + (type == "ulong" ? "UL" : "U");
  if (const auto* const real = llvm::dyn_cast<llvm::ConstantFP>(value))
    return "as_" + type + "(0x" + llvm::utohexstr(real->getValue().bitcastToAPInt().getZExtValue()) +
           (type == "float" ? "U)" : "UL)");
  if (llvm::isa<llvm::Constant>(value)) refuse("it computes with an address of the host's");
  return name_of(value);
}

std::string Values::signed_number(const llvm::Value* value) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  const std::string own = number(value);
  if (bits == bits_of_its_variable(value->getType())) return "(u_int" + std::to_string(bits) + "_t)" + own;
  const std::string gap = std::to_string((bits < 32 ? 32 : 64) - bits);
  return (bits < 32 ? "((int)((uint)" : "((long)((ulong)") + own + " << " + gap + ") >> " + gap + ")";
}

std::string Values::fitted(const std::string& expression, const llvm::Type* type) {
  std::string cast = "(" + type_of(type) + ")(" + expression + ")";
  if (!type->isIntegerTy() || type->getIntegerBitWidth() == bits_of_its_variable(type)) return cast;
  const unsigned bits = type->getIntegerBitWidth();
  return cast + " & " + std::to_string((std::uint64_t{1} << bits) - 1) + (bits < 32 ? "U" : "UL");
}

std::vector<Space> Values::spaces_of(const llvm::Value* pointer) const {
  std::vector<Space> spaces;
  for (const Space space : {Space::Private, Space::Global, Space::Constant})
    if ((mask_of(pointer) & bit_of(space)) != 0) spaces.push_back(space);
  return spaces;
}

bool Values::has_tag(const llvm::Value* pointer) const { return std::popcount(mask_of(pointer)) > 1; }

std::string Values::tag_of(const llvm::Value* pointer) {
  return has_tag(pointer) ? name_of(pointer) + "t" : std::to_string(mask_of(pointer));
}

std::string Values::address(const llvm::Value* pointer, Space space) {
  if ((mask_of(pointer) & bit_of(space)) == 0) return std::string("(") + keyword_of(space) + " uchar*)0";
  return llvm::isa<llvm::Constant>(pointer) ? table_of(pointer) : name_of(pointer) + suffix_of(space);
}

std::string Values::in_its_space(const llvm::Value* pointer, const std::function<std::string(Space)>& statement) {
  const std::vector<Space> spaces = spaces_of(pointer);
  std::string text;
  for (const Space space : spaces)
    text += space == spaces.back() ? "{ " + statement(space) + " }"
                                   : "if (" + tag_of(pointer) + " == " + std::to_string(bit_of(space)) + ") { " +
                                         statement(space) + " } else ";
  return text;
}

std::string Values::table_of(const llvm::Value* constant) {
  llvm::APInt offset(layout_->getIndexTypeSizeInBits(constant->getType()), 0);
  const llvm::Value* const base = constant->stripAndAccumulateConstantOffsets(*layout_, offset, true);
  const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(base);
  const std::string name = "`" + llvm::demangle(base->getName()) + "`";
  if (variable == nullptr) refuse("it takes the address of the function " + name);
  if (base->getName().starts_with("_ZGV")) refuse("it has a static variable that is set when the program runs");
  if (base->getName().starts_with("_ZTV")) refuse("it makes an object with virtual functions");
  if (!variable->isConstant() || !variable->hasInitializer())
    refuse("it uses the variable " + name + ", whose value is not fixed when this file is compiled");
  const auto [table, is_new] = table_names_.try_emplace(variable, "@_table" + std::to_string(table_names_.size()));
  if (is_new) {
    const std::uint64_t bytes = layout_->getTypeAllocSize(variable->getValueType());
    if (bytes > most_constant_bytes) refuse("the constant " + name + " has over 64 kB. Pass it with whole()");
    tables_ += "__constant uchar " + table->second + "[] __attribute__((aligned(8))) = {";
    for (std::uint64_t at = 0; at < bytes; ++at) {
      const llvm::Constant* const byte =
          llvm::ConstantFoldLoadFromConst(const_cast<llvm::Constant*>(variable->getInitializer()),
                                          llvm::Type::getInt8Ty(variable->getContext()), {64, at}, *layout_);
      // An address, such as that of a name beside each row, is left out where nothing can use it.
      if (!llvm::isa_and_nonnull<llvm::ConstantInt, llvm::UndefValue>(byte) && loads_pointers_)
        refuse("the constant " + name + " holds addresses");
      tables_ += (llvm::isa_and_nonnull<llvm::ConstantInt>(byte) ? number(byte) : "0") + ",";
    }
    tables_ += "0};\n";
  }
  return "((AST_CONSTANT_SPACE uchar*)" + table->second + " + " + std::to_string(offset.getSExtValue()) + ")";
}

// The type and the name of each.
std::vector<std::pair<std::string, std::string>> Values::variables_of(const llvm::Value* value) {
  const std::string name = name_of(value);
  if (!value->getType()->isPointerTy()) return {{type_of(value->getType()), name}};
  std::vector<std::pair<std::string, std::string>> variables;
  for (const Space space : spaces_of(value))
    variables.emplace_back(std::string(keyword_of(space)) + " uchar*", name + suffix_of(space));
  if (has_tag(value)) variables.emplace_back("int", name + "t");
  return variables;
}

std::string Values::declaration(const llvm::Value* value, const std::string& suffix) {
  std::string text;
  for (const auto& [type, name] : variables_of(value)) text.append(type).append(" ").append(name + suffix).append("; ");
  return text;
}

std::string Values::assignment(const llvm::Value* to, const llvm::Value* from, const std::string& suffix) {
  if (!to->getType()->isPointerTy()) return name_of(to) + suffix + " = " + number(from) + "; ";
  std::string text = has_tag(to) ? tag_of(to) + suffix + " = " + tag_of(from) + "; " : "";
  for (const Space space : spaces_of(to)) text += address(to, space) + suffix + " = " + address(from, space) + "; ";
  return text;
}

std::string Values::assignment_from_suffix(const llvm::Value* value, const std::string& suffix) {
  std::string text;
  for (const auto& [type, name] : variables_of(value))
    text.append(name).append(" = ").append(name + suffix).append("; ");
  return text;
}

std::string Values::preamble() const {
  return (uses_doubles_ ? "#ifndef cl_khr_fp64\n#error the device has no doubles\n#endif\n" : "") + tables_;
}

} // namespace asterism::translator
