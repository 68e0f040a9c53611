#include "tools/translator/printer.hpp"

#include "tools/translator/calls.hpp"
#include "tools/translator/memory.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace asterism::translator {
namespace {

using llvm::Instruction;

// A block's phi nodes all take their values at once, so each first goes to a variable with this suffix.
constexpr const char* incoming = "_next";

class Printer {
public:
  explicit Printer(const llvm::Function& function)
      : function_(&function), layout_(&function.getParent()->getDataLayout()), values_(function) {}

  std::string text(const std::vector<Move>& moves, std::uint64_t state_bytes) {
    refuse_calls_first();
    std::string parameters = "@_state given";
    take_address(function_->getArg(0), "&result");
    take_state(moves, state_bytes);
    for (unsigned index = 2; index < function_->arg_size(); ++index) {
      const std::string number = std::to_string(index - 2);
      parameters.append(", @_type").append(number).append(" p").append(number);
      take_address(function_->getArg(index), "&p" + number);
    }
    for (const llvm::BasicBlock* const block : llvm::ReversePostOrderTraversal(function_)) {
      body_ += values_.name_of(block) + ":;\n";
      for (const Instruction& instruction : *block) add(instruction);
    }
    return values_.preamble() + "AST_INLINE @_result @(" + parameters + ") {\n@_result result = {0};\n" + variables_ +
           "\n" + body_ + "done:\nreturn result;\n}\n";
  }

private:
  // A call such as that of operator new says more than the loads and stores around it do.
  void refuse_calls_first() const {
    Values scratch(*function_);
    for (const Instruction& instruction : llvm::instructions(*function_)) {
      scratch.current = &instruction;
      const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && !call->getCalledOperand()->getName().starts_with("__cxa_guard"))
        print_call(scratch, *call);
    }
  }

  void take_address(const llvm::Value* pointer, const std::string& of_what) {
    variables_ += values_.declaration(pointer);
    body_ += values_.address(pointer, Space::Private) + " = (__private uchar*)" + of_what + ";\n";
  }

  void take_state(const std::vector<Move>& moves, std::uint64_t bytes) {
    const llvm::Value* const state = function_->getArg(1);
    if (llvm::all_of(moves, [](const Move& move) { return move.to == move.from; }))
      return take_address(state, "&given");
    variables_ += "ulong state[" + std::to_string(llvm::divideCeil(bytes, 8)) + "]; ";
    take_address(state, "state");
    for (const Move& move : moves)
      body_ += print_move(values_.address(state, Space::Private), "(__private uchar*)&given", move) + "\n";
  }

  void add(const Instruction& instruction) {
    values_.current = &instruction;
    const std::string text = statement(instruction);
    if (!text.empty()) body_ += text + "\n";
    if (!instruction.getType()->isVoidTy() && !instruction.getType()->isStructTy())
      variables_ += values_.declaration(&instruction);
  }

  std::string statement(const Instruction& instruction) {
    switch (instruction.getOpcode()) {
    case Instruction::Alloca: return array(llvm::cast<llvm::AllocaInst>(instruction));
    case Instruction::GetElementPtr: return offset(llvm::cast<llvm::GetElementPtrInst>(instruction));
    case Instruction::Load: return print_load(values_, llvm::cast<llvm::LoadInst>(instruction));
    case Instruction::Store: return print_store(values_, llvm::cast<llvm::StoreInst>(instruction));
    case Instruction::Call: return print_call(values_, llvm::cast<llvm::CallInst>(instruction));
    case Instruction::Br: return branch(llvm::cast<llvm::BranchInst>(instruction));
    case Instruction::Switch: return cases(llvm::cast<llvm::SwitchInst>(instruction));
    case Instruction::Ret:
    case Instruction::Unreachable: return "goto done;";
    case Instruction::Freeze: return values_.assignment(&instruction, instruction.getOperand(0));
    case Instruction::PHI:
      variables_ += values_.declaration(&instruction, incoming);
      return values_.assignment_from_suffix(&instruction, incoming);
    case Instruction::Select:
      if (!instruction.getType()->isPointerTy()) break;
      return "if (" + values_.number(instruction.getOperand(0)) + ") { " +
             values_.assignment(&instruction, instruction.getOperand(1)) + "} else { " +
             values_.assignment(&instruction, instruction.getOperand(2)) + "}";
    default: break;
    }
    const std::string value = expression(instruction);
    return values_.name_of(&instruction) + " = " + values_.fitted(value, instruction.getType()) + ";";
  }

  std::string expression(const Instruction& instruction) {
    const auto plain = [&](unsigned operand) { return values_.number(instruction.getOperand(operand)); };
    switch (instruction.getOpcode()) {
    case Instruction::FNeg: return "-" + plain(0);
    case Instruction::FRem: return "fmod(" + plain(0) + ", " + plain(1) + ")";
    case Instruction::Select: return plain(0) + " ? " + plain(1) + " : " + plain(2);
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::FPExt:
    case Instruction::FPTrunc:
    case Instruction::UIToFP:
    case Instruction::FPToUI: return plain(0);
    case Instruction::SExt:
    case Instruction::SIToFP: return values_.signed_number(instruction.getOperand(0));
    case Instruction::FPToSI:
      return (instruction.getType()->getScalarSizeInBits() > 32 ? "(long)" : "(int)") + plain(0);
    case Instruction::BitCast: return "as_" + values_.type_of(instruction.getType()) + "(" + plain(0) + ")";
    case Instruction::PtrToInt: return number_of_address(instruction.getOperand(0));
    case Instruction::IntToPtr: values_.refuse("it makes a pointer from an integer");
    case Instruction::ICmp: return comparison(llvm::cast<llvm::ICmpInst>(instruction));
    case Instruction::FCmp: return comparison(llvm::cast<llvm::FCmpInst>(instruction));
    case Instruction::ExtractValue: return member_of_pair(values_, llvm::cast<llvm::ExtractValueInst>(instruction));
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
    case Instruction::Fence: values_.refuse("it uses an atomic variable");
    default: return arithmetic(instruction);
    }
  }

  std::string arithmetic(const Instruction& instruction) {
    const unsigned opcode = instruction.getOpcode();
    if (!instruction.isBinaryOp())
      values_.refuse(std::string("it needs LLVM's instruction `") + instruction.getOpcodeName() +
                     "`, which devices lack");
    const unsigned bits = instruction.getType()->getScalarSizeInBits();
    // That it cannot overflow is what lets a device's compiler widen an index.
    const bool cannot_overflow = llvm::is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, opcode) &&
                                 instruction.hasNoSignedWrap() && (bits == 32 || bits == 64);
    const bool is_signed =
        cannot_overflow || llvm::is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
    const auto operand = [&](unsigned index) {
      const llvm::Value* const value = instruction.getOperand(index);
      // C would compute narrow ones as int, which may overflow.
      return is_signed ? values_.signed_number(value) : (bits < 32 ? "(uint)" : "") + values_.number(value);
    };
    const std::string left = operand(0);
    return left + " " + sign_of(opcode) + " " + operand(1);
  }

  std::string comparison(const llvm::ICmpInst& compare) {
    const std::string sign = " " + sign_of_comparison(compare.getPredicate()) + " ";
    const llvm::Value* const left = compare.getOperand(0);
    const llvm::Value* const right = compare.getOperand(1);
    if (!left->getType()->isPointerTy())
      return compare.isSigned() ? values_.signed_number(left) + sign + values_.signed_number(right)
                                : values_.number(left) + sign + values_.number(right);
    const std::string tags = values_.tag_of(left) + sign + values_.tag_of(right);
    std::string text = values_.tag_of(left) + " != " + values_.tag_of(right) + " ? " + tags + " : ";
    for (const Space space : values_.spaces_of(left))
      text += is_in(left, space) + " ? " + values_.address(left, space) + sign + values_.address(right, space) + " : ";
    return text + tags;
  }

  std::string comparison(const llvm::FCmpInst& compare) {
    const std::string left = values_.number(compare.getOperand(0));
    const std::string right = values_.number(compare.getOperand(1));
    const bool is_negated = compare.getPredicate() > llvm::CmpInst::FCMP_ORD;
    const llvm::CmpInst::Predicate ordered = is_negated ? compare.getInversePredicate() : compare.getPredicate();
    std::string text = left + " " + sign_of_comparison(ordered) + " " + right;
    if (ordered == llvm::CmpInst::FCMP_FALSE) text = "0";
    if (ordered == llvm::CmpInst::FCMP_ONE) text = left + " < " + right + " || " + left + " > " + right;
    if (ordered == llvm::CmpInst::FCMP_ORD) text = left + " == " + left + " && " + right + " == " + right;
    return is_negated ? "!(" + text + ")" : text;
  }

  std::string is_in(const llvm::Value* pointer, Space space) {
    return values_.tag_of(pointer) + " == " + std::to_string(static_cast<unsigned>(space));
  }

  std::string number_of_address(const llvm::Value* pointer) {
    std::string text;
    for (const Space space : values_.spaces_of(pointer))
      text += is_in(pointer, space) + " ? (ulong)" + values_.address(pointer, space) + " : ";
    return text + "0UL";
  }

  std::string array(const llvm::AllocaInst& allocation) {
    const std::optional<llvm::TypeSize> bytes = allocation.getAllocationSize(*layout_);
    if (!bytes) values_.refuse("it has an array whose length is not a constant");
    const std::string name = values_.name_of(&allocation) + "_bytes";
    variables_ += "uchar " + name + "[" + std::to_string(std::max<std::uint64_t>(*bytes, 1)) +
                  "] __attribute__((aligned(" + std::to_string(allocation.getAlign().value()) + "))); ";
    return values_.address(&allocation, Space::Private) + " = " + name + ";";
  }

  std::string offset(const llvm::GetElementPtrInst& element) {
    const unsigned bits = layout_->getIndexTypeSizeInBits(element.getType());
    llvm::MapVector<llvm::Value*, llvm::APInt> scaled;
    llvm::APInt fixed(bits, 0);
    element.collectOffset(*layout_, bits, scaled, fixed);
    std::string steps;
    for (const auto& [index, bytes] : scaled)
      steps += " + " + values_.signed_number(index) + " * " + std::to_string(bytes.getSExtValue()) + "L";
    steps += " + " + std::to_string(fixed.getSExtValue()) + "L; ";
    const llvm::Value* const base = element.getPointerOperand();
    std::string text = values_.has_tag(&element) ? values_.tag_of(&element) + " = " + values_.tag_of(base) + "; " : "";
    for (const Space space : values_.spaces_of(&element))
      text += values_.address(&element, space) + " = " + values_.address(base, space) + steps;
    return text;
  }

  std::string jump(const Instruction& from, const llvm::BasicBlock* to) {
    std::string text = "{ ";
    for (const llvm::PHINode& phi : to->phis())
      text += values_.assignment(&phi, phi.getIncomingValueForBlock(from.getParent()), incoming);
    return text + "goto " + values_.name_of(to) + "; }";
  }

  std::string branch(const llvm::BranchInst& branch) {
    std::string first = jump(branch, branch.getSuccessor(0));
    if (branch.isUnconditional()) return first;
    return "if (" + values_.number(branch.getCondition()) + ") " + first + " else " +
           jump(branch, branch.getSuccessor(1));
  }

  std::string cases(const llvm::SwitchInst& choice) {
    std::string text = "switch (" + values_.number(choice.getCondition()) + ") { ";
    for (const auto& each : choice.cases())
      text += "case " + values_.number(each.getCaseValue()) + ": " + jump(choice, each.getCaseSuccessor()) + " ";
    return text + "default: " + jump(choice, choice.getDefaultDest()) + " }";
  }

  const llvm::Function* function_;
  const llvm::DataLayout* layout_;
  Values values_;
  std::string variables_, body_;
};

} // namespace

std::string print(const llvm::Function& function, const std::vector<Move>& moves, std::uint64_t state_bytes) {
  return Printer(function).text(moves, state_bytes);
}

std::string sign_of(unsigned opcode) {
  static const std::map<unsigned, std::string> signs{
      {Instruction::Add, "+"},  {Instruction::FAdd, "+"},  {Instruction::Sub, "-"},   {Instruction::FSub, "-"},
      {Instruction::Mul, "*"},  {Instruction::FMul, "*"},  {Instruction::UDiv, "/"},  {Instruction::SDiv, "/"},
      {Instruction::FDiv, "/"}, {Instruction::URem, "%"},  {Instruction::SRem, "%"},  {Instruction::FRem, "%"},
      {Instruction::Shl, "<<"}, {Instruction::LShr, ">>"}, {Instruction::AShr, ">>"}, {Instruction::And, "&"},
      {Instruction::Or, "|"},   {Instruction::Xor, "^"}};
  return signs.at(opcode);
}

std::string sign_of_comparison(unsigned predicate) {
  // LLVM's names end alike whatever the type, as in "slt", "ult" and "olt".
  const llvm::StringRef name = llvm::CmpInst::getPredicateName(static_cast<llvm::CmpInst::Predicate>(predicate));
  static const std::map<llvm::StringRef, std::string> signs{
      {"eq", "=="}, {"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}};
  const auto found = signs.find(name.take_back(2));
  return found != signs.end() ? found->second : "!=";
}

} // namespace asterism::translator
