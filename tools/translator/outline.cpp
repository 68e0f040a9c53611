#include "tools/translator/outline.hpp"

#include "tools/translator/calls.hpp"
#include "tools/translator/printer.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <set>

namespace asterism::translator {
namespace {

// Puts instructions before each loop that give its number of turns, and the steps of its counters.
class CountedLoops {
public:
  explicit CountedLoops(llvm::Function& function) : dominators_(function), loops(dominators_) {
    // That may add loops.
    for (llvm::Loop* const loop : std::vector(loops.getTopLevelLoops()))
      llvm::simplifyLoop(loop, &dominators_, &loops, nullptr, nullptr, nullptr, false);
    const llvm::TargetLibraryInfoImpl of_target{llvm::Triple(function.getParent()->getTargetTriple())};
    llvm::TargetLibraryInfo library(of_target);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators_, loops);
    llvm::SCEVExpander expander(evolution, function.getParent()->getDataLayout(), "outline", false);
    expander.disableCanonicalMode();
    for (const llvm::Loop* const loop : loops.getLoopsInPreorder()) {
      const llvm::SCEV* const count = evolution.getBackedgeTakenCount(loop);
      if (llvm::isa<llvm::SCEVCouldNotCompute>(count) || !loop->isLoopSimplifyForm()) return;
      llvm::Instruction* const before = loop->getLoopPreheader()->getTerminator();
      turns[loop] = expander.expandCodeFor(count, nullptr, before);
      for (llvm::PHINode& phi : loop->getHeader()->phis()) {
        const auto* const counter = evolution.isSCEVable(phi.getType())
                                        ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(&phi))
                                        : nullptr;
        if (counter != nullptr && counter->isAffine() && counter->getLoop() == loop)
          steps[&phi] = expander.expandCodeFor(counter->getStepRecurrence(evolution), nullptr, before);
      }
    }
    are_all_counted = true;
  }

private:
  llvm::DominatorTree dominators_;

public:
  llvm::LoopInfo loops;
  std::map<const llvm::Loop*, const llvm::Value*> turns;
  std::map<const llvm::Value*, const llvm::Value*> steps;
  bool are_all_counted = false;
};

class Outliner {
public:
  Outliner(const llvm::Function& function, const CountedLoops& counted, const std::vector<Move>& moves)
      : counted_(&counted), moves_(&moves), layout_(&function.getParent()->getDataLayout()) {
    for (const llvm::BasicBlock* const block : llvm::ReversePostOrderTraversal(&function)) {
      enter(*block);
      for (const llvm::Instruction& instruction : *block)
        if (const std::string line = line_for(instruction); !line.empty())
          lines_[&instruction] = add(line, instruction.getType());
      leave(*block);
    }
  }

  std::string text;

private:
  // Gives its number, after a space.
  std::string add(const std::string& line, const llvm::Type* type = nullptr) {
    const char* letter = "i ";
    if (type != nullptr && type->isFloatingPointTy()) letter = type->isFloatTy() ? "f " : "d ";
    else if (type != nullptr && type->getScalarSizeInBits() > 32) letter = "l ";
    text += letter + line + "\n";
    return " " + std::to_string(count_++);
  }

  std::string of(const llvm::Value* value) {
    if (const auto known = lines_.find(value); known != lines_.end()) return known->second;
    std::string number = "0";
    if (const auto* const integer = llvm::dyn_cast<llvm::ConstantInt>(value);
        integer != nullptr && integer->getBitWidth() <= 64)
      number = std::to_string(integer->getBitWidth() == 1 ? -integer->getSExtValue() : integer->getSExtValue());
    if (const auto* const real = llvm::dyn_cast<llvm::ConstantFP>(value);
        real != nullptr && real->getValue().isFinite())
      number = std::to_string(real->getValue().convertToDouble());
    return lines_[value] = add("number - " + number, value->getType());
  }

  std::string of_all(auto&& values) {
    std::string list;
    for (const llvm::Value* const value : values) list += of(value);
    return list;
  }

  void enter(const llvm::BasicBlock& block) {
    lines_[&block] = add("block -" + edges_into_[&block]);
    if (!counted_->loops.isLoopHeader(&block)) return;
    const llvm::Loop* const loop = counted_->loops.getLoopFor(&block);
    lines_[&block] = add("loop -" + lines_[&block] + of(counted_->turns.at(loop)));
  }

  void leave(const llvm::BasicBlock& block) {
    const llvm::Loop* const loop = counted_->loops.getLoopFor(&block);
    const llvm::Instruction& last = *block.getTerminator();
    const bool chooses = last.getNumSuccessors() > 1 && (loop == nullptr || !loop->isLoopExiting(&block));
    for (unsigned index = 0; index < last.getNumSuccessors(); ++index) {
      const llvm::BasicBlock* const next = last.getSuccessor(index);
      if (loop != nullptr && next == loop->getHeader()) {
        std::string carried;
        for (const llvm::PHINode& phi : next->phis()) carried += of(phi.getIncomingValueForBlock(&block));
        add("chain -" + carried);
      } else if (loop != nullptr && !loop->contains(next)) {
        if (left_.insert(loop).second) edges_into_[next] += lines_[loop->getLoopPreheader()];
      } else if (!chooses) {
        edges_into_[next] += lines_[&block];
      } else {
        const std::string way = llvm::isa<llvm::SwitchInst>(last) ? "case" : index == 0 ? "true" : "false";
        const std::string ways = add("number - " + std::to_string(last.getNumSuccessors()));
        edges_into_[next] += add("edge " + way + lines_[&block] + of(last.getOperand(0)).append(ways));
      }
    }
  }

  std::string line_for(const llvm::Instruction& instruction) {
    const unsigned opcode = instruction.getOpcode();
    if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return line_for_phi(*phi);
    if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return line_for_load(*load);
    if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction)) return line_for_call(*call);
    if (const auto* const compare = llvm::dyn_cast<llvm::CmpInst>(&instruction))
      return "binary " + sign_of_comparison(compare->getPredicate()) + of_all(instruction.operands());
    if (instruction.isBinaryOp()) return "binary " + binary_sign(instruction) + of_all(instruction.operands());
    if (opcode == llvm::Instruction::Select) return "select -" + of_all(instruction.operands());
    if (instruction.getType()->isVoidTy()) return "";
    const bool keeps_its_number =
        (instruction.isCast() && opcode != llvm::Instruction::BitCast) || opcode == llvm::Instruction::Freeze;
    return (keeps_its_number ? "cast -" : "mix -") + of_all(instruction.operands());
  }

  static std::string binary_sign(const llvm::Instruction& instruction) {
    std::string sign = sign_of(instruction.getOpcode());
    if (instruction.getType()->isIntegerTy(1))
      return sign == "^" ? "!=" : sign == "&" ? "&&" : sign == "|" ? "||" : sign;
    return sign;
  }

  std::string line_for_phi(const llvm::PHINode& phi) {
    if (!counted_->loops.isLoopHeader(phi.getParent())) return "mix -" + of_all(phi.incoming_values());
    const llvm::Loop* const loop = counted_->loops.getLoopFor(phi.getParent());
    const std::string first = of(phi.getIncomingValueForBlock(loop->getLoopPreheader()));
    const auto step = counted_->steps.find(&phi);
    if (step == counted_->steps.end()) return "carried -" + first;
    return "counter -" + first + of(step->second) + of(counted_->turns.at(loop));
  }

  std::string line_for_load(const llvm::LoadInst& load) {
    llvm::APInt offset(layout_->getIndexTypeSizeInBits(load.getPointerOperandType()), 0);
    const auto* const argument = llvm::dyn_cast<llvm::Argument>(
        load.getPointerOperand()->stripAndAccumulateConstantOffsets(*layout_, offset, true));
    const std::string bytes = " " + std::to_string(layout_->getTypeStoreSize(load.getType()));
    const std::uint64_t at = offset.getZExtValue();
    if (argument != nullptr && argument->getArgNo() > 1)
      return "input - " + std::to_string(argument->getArgNo() - 2) + " " + std::to_string(at);
    for (const Move& move : *moves_)
      if (argument != nullptr && at >= move.to && at < move.to + move.bytes)
        return "state - " + std::to_string(at - move.to + move.from) + bytes;
    const auto* const base = llvm::dyn_cast<llvm::CallInst>(llvm::getUnderlyingObject(load.getPointerOperand(), 0));
    if (base == nullptr || base->getCalledOperand()->getName() != "asterism_address") return "data -";
    // The members of one element come with one load.
    const llvm::Value* const element = load.getPointerOperand()->stripInBoundsConstantOffsets();
    if (!elements_.emplace(element, load.getParent()).second && element != base) return "data -";
    return "load -" + parameter_of(*base) + indices_of(element);
  }

  // A matrix's row and column, or else the one index.
  std::string indices_of(const llvm::Value* address) {
    using namespace llvm::PatternMatch;
    const auto* const element = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
    if (element == nullptr) return of(address);
    const llvm::Value* row = nullptr;
    const llvm::Value* column = nullptr;
    if (llvm::PatternMatch::match(element->getOperand(1),
                                  m_c_Add(m_CombineAnd(m_Mul(m_Value(), m_Value()), m_Value(row)), m_Value(column))))
      return of(row) + of(column);
    const llvm::Value* const before = element->getPointerOperand();
    return (llvm::isa<llvm::CallInst>(before) ? "" : of(before)) + of(element->getOperand(1));
  }

  static std::string parameter_of(const llvm::CallInst& call) {
    return " " + std::to_string(llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue());
  }

  std::string line_for_call(const llvm::CallInst& call) {
    const llvm::StringRef name = call.getCalledOperand()->getName();
    if (name == "asterism_read") return "load -" + parameter_of(call) + of_all(llvm::drop_begin(call.args(), 2));
    if (name.starts_with("asterism_number")) {
      llvm::StringRef member;
      llvm::getConstantStringInfo(call.getArgOperand(1), member);
      return "member " + member.str() + parameter_of(call) + of_all(llvm::drop_begin(call.args(), 2));
    }
    if (call.getType()->isVoidTy() || name.starts_with("asterism_")) return "";
    std::string function = math_function_of(call);
    if (name.starts_with("llvm.fmuladd")) function = "fma";
    if (const auto* const extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call))
      function = llvm::ICmpInst::isLT(extreme->getPredicate()) ? "min" : "max";
    return "math " + (function.empty() ? "-" : function) + of_all(call.args());
  }

  const CountedLoops* counted_;
  const std::vector<Move>* moves_;
  const llvm::DataLayout* layout_;
  std::size_t count_ = 0;
  std::map<const llvm::Value*, std::string> lines_, edges_into_;
  std::set<const llvm::Loop*> left_; // a loop's first exit stands for all
  std::set<std::pair<const llvm::Value*, const llvm::BasicBlock*>> elements_;
};

} // namespace

std::string outline(llvm::Function& function, const std::vector<Move>& moves) {
  llvm::ValueToValueMapTy ignored;
  llvm::Function& copy = *llvm::CloneFunction(&function, ignored);
  const CountedLoops counted(copy);
  return counted.are_all_counted ? Outliner(copy, counted, moves).text : "";
}

} // namespace asterism::translator
