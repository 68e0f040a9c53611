#include "tools/translator/flatten.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

#include <filesystem>

namespace asterism::translator {
namespace {

// A call through a pointer that has become known is inlined in the next round.
constexpr int most_rounds = 8;

void run_passes(llvm::Module& module, const char* passes) {
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, decltype(&LLVMDisposePassBuilderOptions)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  if (LLVMErrorRef error = LLVMRunPasses(llvm::wrap(&module), passes, nullptr, options.get()))
    throw std::runtime_error(llvm::toString(llvm::unwrap(error)));
}

// No pass that looks at the whole module is run, since it would take a variable for constant once its writers are gone.
void keep_only(llvm::Module& module, const std::vector<llvm::Function*>& roots) {
  for (const char* list : {"llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"})
    if (llvm::GlobalVariable* const variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  for (llvm::GlobalAlias& alias : module.aliases()) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration()) continue;
    object.setComdat(nullptr);
    // Another file may replace a weak definition.
    if (object.isInterposable()) {
      if (auto* const function = llvm::dyn_cast<llvm::Function>(&object)) function->deleteBody();
      if (auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(&object)) variable->setInitializer(nullptr);
      object.setLinkage(llvm::GlobalValue::ExternalLinkage);
      continue;
    }
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.removeFnAttr("target-features");
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
  for (llvm::Function* const root : roots) {
    root->setLinkage(llvm::GlobalValue::ExternalLinkage);
    for (llvm::Argument& argument : root->args()) argument.addAttr(llvm::Attribute::NoAlias);
  }
}

bool calls_a_body(llvm::Function* function) {
  return llvm::any_of(llvm::instructions(*function), [](const llvm::Instruction& instruction) {
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration();
  });
}

// The ABI passes two floats as one integer or double. LLVM's scalarizer splits only casts from vector to vector.
llvm::Value* lane_by_lane(llvm::BitCastInst& cast) {
  llvm::IRBuilder<> builder(&cast);
  const bool gives_a_vector = cast.getType()->isVectorTy();
  const auto& vector = *llvm::cast<llvm::FixedVectorType>(gives_a_vector ? cast.getDestTy() : cast.getSrcTy());
  const std::uint64_t lane_bits = vector.getScalarSizeInBits();
  llvm::Type* const of_lane = builder.getIntNTy(vector.getScalarSizeInBits());
  llvm::Type* const of_whole = builder.getIntNTy(vector.getScalarSizeInBits() * vector.getNumElements());
  llvm::Value* const given = cast.getOperand(0);
  llvm::Value* made = llvm::Constant::getNullValue(gives_a_vector ? cast.getType() : of_whole);
  for (std::uint64_t lane = 0; lane < vector.getNumElements(); ++lane) {
    if (gives_a_vector) {
      llvm::Value* const bits = builder.CreateLShr(builder.CreateBitCast(given, of_whole), lane * lane_bits);
      made = builder.CreateInsertElement(
          made, builder.CreateBitCast(builder.CreateTrunc(bits, of_lane), vector.getElementType()), lane);
    } else {
      llvm::Value* const bits = builder.CreateBitCast(builder.CreateExtractElement(given, lane), of_lane);
      made = builder.CreateOr(made, builder.CreateShl(builder.CreateZExt(bits, of_whole), lane * lane_bits));
    }
  }
  return builder.CreateBitCast(made, cast.getType());
}

void split_casts(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* const cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction);
    if (cast == nullptr || cast->getSrcTy()->isVectorTy() == cast->getDestTy()->isVectorTy()) continue;
    cast->replaceAllUsesWith(lane_by_lane(*cast));
    cast->eraseFromParent();
  }
}

} // namespace

void flatten(llvm::Module& module, const std::vector<llvm::Function*>& roots) {
  [[maybe_unused]] static const bool splits_loads = [] {
    const std::array options{"", "-scalarize-load-store"};
    return llvm::cl::ParseCommandLineOptions(options.size(), options.data());
  }();
  keep_only(module, roots);
  run_passes(module, "globaldce,function(lower-invoke,lower-expect,simplifycfg,sroa)");
  for (int round = 0; round == 0 || (round < most_rounds && llvm::any_of(roots, calls_a_body)); ++round)
    run_passes(module, "always-inline,globaldce,function(sroa,early-cse,instcombine<no-verify-fixpoint>,"
                       "lower-constant-intrinsics,simplifycfg,sroa,loop-mssa(licm),gvn<no-pre;no-load-pre>,"
                       "instcombine<no-verify-fixpoint>,correlated-propagation,simplifycfg,adce)");
  for (llvm::Function* const root : roots) split_casts(*root);
  run_passes(module, "function(scalarizer,instsimplify,adce)");
}

std::string path_of(const llvm::DIScope& scope) {
  return (std::filesystem::path(scope.getDirectory().str()) / scope.getFilename().str()).lexically_normal();
}

} // namespace asterism::translator
