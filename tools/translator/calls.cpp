#include "tools/translator/calls.hpp"

#include "tools/translator/memory.hpp"
#include "tools/translator/table.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

namespace asterism::translator {
namespace {

namespace intrinsic = llvm::Intrinsic;

bool is_among(llvm::StringRef name, const char* pattern) {
  return llvm::Regex(std::string("^(") + pattern + ")$").match(name);
}

std::string text_in(Values& values, const llvm::Value* pointer) {
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(pointer, text)) values.refuse("it prints a text that is not a literal");
  return text.str();
}

// $0 is the first argument, #0 the same with its sign, and $w the width of that argument.
std::string filled(Values& values, llvm::StringRef formula, const llvm::CallInst& call) {
  std::string text;
  for (std::size_t at = 0; at < formula.size(); ++at) {
    const char mark = formula[at];
    if (mark != '$' && mark != '#') {
      text += mark;
    } else if (formula[++at] == 'w') {
      text += std::to_string(call.getArgOperand(0)->getType()->getScalarSizeInBits());
    } else {
      const llvm::Value* const argument = call.getArgOperand(static_cast<unsigned>(formula[at] - '0'));
      text += mark == '#' ? values.signed_number(argument)
                          : "(" + values.type_of(argument->getType()) + ")" + values.number(argument);
    }
  }
  return text;
}

// Null if there is none. translated.cl has the functions.
const char* formula_of(intrinsic::ID id) {
  switch (id) {
  case intrinsic::fmuladd: return "$0 * $1 + $2";
  case intrinsic::smin: return "#0 < #1 ? $0 : $1";
  case intrinsic::smax: return "#0 > #1 ? $0 : $1";
  case intrinsic::umin: return "$0 < $1 ? $0 : $1";
  case intrinsic::umax: return "$0 > $1 ? $0 : $1";
  case intrinsic::scmp: return "(#0 > #1) - (#0 < #1)";
  case intrinsic::ucmp: return "($0 > $1) - ($0 < $1)";
  case intrinsic::abs: return "#0 < 0 ? 0U - $0 : $0";
  case intrinsic::usub_sat: return "$0 > $1 ? $0 - $1 : 0U";
  case intrinsic::uadd_sat: return "$0 > (~0UL >> (64 - $w)) - $1 ? ~0UL : $0 + $1";
  case intrinsic::sadd_sat: return "ast_add_within(#0, #1, $w)";
  case intrinsic::ssub_sat: return "ast_subtract_within(#0, #1, $w)";
  case intrinsic::ctpop: return "AST_ONES($0, $w)";
  case intrinsic::ctlz: return "AST_LEADING_ZEROS($0, $w)";
  case intrinsic::cttz: return "$0 == 0 ? $w : AST_ONES(~$0 & ($0 - 1U), $w)";
  case intrinsic::bswap: return "ast_reversed($0, 8) >> (64 - $w)";
  case intrinsic::bitreverse: return "ast_reversed($0, 1) >> (64 - $w)";
  case intrinsic::fshl: return "$2 % $w == 0 ? $0 : $0 << $2 % $w | $1 >> ($w - $2 % $w)";
  case intrinsic::fshr: return "$2 % $w == 0 ? $1 : $1 >> $2 % $w | $0 << ($w - $2 % $w)";
  case intrinsic::is_fpclass: return "(ast_class_of($0) & $1) != 0";
  case intrinsic::ldexp: return "ldexp($0, #1)";
  case intrinsic::powi: return "pow($0, AST_LIKE(#1, $0))";
  case intrinsic::lround:
  case intrinsic::llround: return "(long)round($0)";
  case intrinsic::lrint:
  case intrinsic::llrint: return "(long)rint($0)";
  default: return nullptr;
  }
}

const char* formula_of(llvm::StringRef library_function) {
  if (is_among(library_function, "(ldexp|scalbl?n)f?"))
    return "ldexp($0, (int)(#1 < -9999 ? -9999 : #1 > 9999 ? 9999 : #1))";
  if (is_among(library_function, "ll?roundf?")) return "(long)round($0)";
  if (is_among(library_function, "ll?rintf?")) return "(long)rint($0)";
  return nullptr;
}

std::string why_not_on_devices(const llvm::Function* callee) {
  if (callee == nullptr) return "it makes a virtual call, calls through a pointer, or has assembly code";
  const std::string name = "`" + llvm::demangle(callee->getName()) + "`";
  if (callee->isVarArg() && !callee->isDeclaration()) return name + " takes a variable number of arguments";
  if (!callee->isDeclaration()) return name + " is recursive";
  if (is_among(callee->getName(), "_Zn[wa].*|_Zd[la].*|[mc]alloc|realloc|aligned_alloc|free"))
    return "it uses the heap";
  if (is_among(callee->getName(), "__cxa_(allocate_exception|throw|rethrow)|_ZSt[0-9]+__throw_.*"))
    return "it may throw an exception";
  if (callee->getName().starts_with("llvm.threadlocal")) return "it uses a thread_local variable";
  if (callee->isIntrinsic()) return "it uses " + name + ", which devices lack";
  return "it calls " + name + ", which is not defined in this file, or only as weak";
}

std::string print_printf(Values& values, const llvm::CallInst& call) {
  // OpenCL's long is all of these.
  static const llvm::Regex wide(
      "^(([^%]|%%|%[^a-zA-Z%]*[a-ikm-su-yA-Z]|%[^a-zA-Z%]*l[a-km-z])*%[^a-zA-Z%]*)(ll|[zjt])");
  std::string format = text_in(values, call.getArgOperand(0));
  while (wide.match(format)) format = wide.sub("\\1l", format);
  std::string text = "printf(" + literal_of(format);
  for (const llvm::Value* const argument : llvm::drop_begin(call.args()))
    text +=
        ", " + (argument->getType()->isPointerTy() ? literal_of(text_in(values, argument)) : values.number(argument));
  return text + "); " + values.name_of(&call) + " = 0;";
}

std::string print_emit(Values& values, const llvm::CallInst& call, const std::string& number) {
  const llvm::Value* const key = call.getArgOperand(1);
  const llvm::Value* const value = call.getArgOperand(2);
  const auto take = [&](const std::string& name, const llvm::Value* from) {
    return "@_" + name + number + " " + name + "; " + values.in_its_space(from, [&](Space space) {
      return name + " = *(" + keyword_of(space) + " @_" + name + number + "*)" + values.address(from, space) + ";";
    });
  };
  const bool is_text = call.arg_size() > 3;
  if (is_text && values.spaces_of(key) != std::vector{Space::Global})
    values.refuse("it emits a text that does not lie in a container");
  return "{ " +
         (is_text ? "@_key" + number + " key; *(__global uchar**)&key.u_data = " + values.address(key, Space::Global) +
                        "; key.u_size = " + values.number(call.getArgOperand(3)) + ";"
                  : take("key", key)) +
         " " + take("value", value) + " @_emit" + number + "(p" + number + ", key, value); }";
}

std::string parameter_number_of(Values& values, const llvm::CallInst& call) {
  const auto* const number = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  if (number == nullptr) values.refuse("it chooses between regions as it runs. Choose between what they read");
  return std::to_string(number->getZExtValue());
}

std::string print_own_call(Values& values, const llvm::CallInst& call, llvm::StringRef name) {
  const std::string number = parameter_number_of(values, call);
  const std::string parameter = "p" + number;
  if (name == "local") return values.address(&call, Space::Private) + " = (__private uchar*)" + parameter + ";";
  if (name.starts_with("emit")) return print_emit(values, call, number);
  if (name == "read")
    return "*(__private @_element" + number + "*)" + values.address(call.getArgOperand(1), Space::Private) +
           " = @_read" + number + "(" + parameter + filled(values, ", #2, #3, #4, #5);", call);
  const std::string member = parameter + ".u_" + text_in(values, call.getArgOperand(1));
  if (name == "address") return values.address(&call, Space::Global) + " = (__global uchar*)" + member + ";";
  return values.name_of(&call) + " = " + member + (call.arg_size() > 2 ? filled(values, "[$2];", call) : ";");
}

// Empty if it is none of them.
std::string expression_of(Values& values, const llvm::CallInst& call, const llvm::Function& callee) {
  if (const char* const formula =
          callee.isIntrinsic() ? formula_of(callee.getIntrinsicID()) : formula_of(callee.getName()))
    return filled(values, formula, call);
  const std::string name = math_function_of(call);
  if (name.empty()) return "";
  Words arguments;
  for (const llvm::Value* const argument : call.args()) {
    const bool is_pointer = argument->getType()->isPointerTy();
    arguments.push_back(!is_pointer ? values.number(argument)
                                    : "(__private " + (name == "modf" ? values.type_of(call.getType()) : "int") + "*)" +
                                          values.address(argument, Space::Private));
  }
  return name + "(" + llvm::join(arguments, ", ") + ")";
}

} // namespace

std::string math_function_of(const llvm::CallInst& call) {
  constexpr const char* names =
      "sqrt|cbrt|hypot|pow|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|a?(sin|cos|tan)h?|atan2|floor|ceil|trunc|round|rint|"
      "fmod|"
      "remainder|remquo|nextafter|fabs|fmin|fmax|fdim|fma|copysign|erfc?|[tl]gamma|modf|frexp";
  llvm::StringRef name = call.getCalledOperand()->getName();
  if (name.consume_front("llvm.")) name = name.split('.').first;
  else if (call.arg_size() > 0 && call.getArgOperand(0)->getType()->isFloatTy()) name.consume_back("f");
  if (name == "minnum" || name == "maxnum") return name == "minnum" ? "fmin" : "fmax";
  if (name == "nearbyint" || name == "roundeven") return "rint";
  return is_among(name, names) ? name.str() : "";
}

std::string print_call(Values& values, const llvm::CallInst& call) {
  const llvm::Function* const callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) values.refuse(why_not_on_devices(callee));
  if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) return print_block(values, *block);
  if (const auto* const hint = llvm::dyn_cast<llvm::IntrinsicInst>(&call);
      hint != nullptr &&
      (hint->isAssumeLikeIntrinsic() || hint->getType()->isStructTy() || hint->getIntrinsicID() == intrinsic::prefetch))
    return "";

  llvm::StringRef name = callee->getName();
  if (is_among(name, "asterism_(local|emit|emit_text|read|address|number|number_at)"))
    return print_own_call(values, call, name.split('_').second);
  if (name == "printf") return print_printf(values, call);
  if (name == "__assert_fail")
    return R"(printf("assertion failed: %s\n", )" + literal_of(text_in(values, call.getArgOperand(0))) + ");";
  const std::string expression = expression_of(values, call, *callee);
  if (expression.empty()) values.refuse(why_not_on_devices(callee));
  return values.name_of(&call) + " = " + values.fitted(expression, call.getType()) + ";";
}

std::string member_of_pair(Values& values, const llvm::ExtractValueInst& member) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(member.getAggregateOperand());
  const auto one_of = [&](const char* first, const char* second) {
    return filled(values, member.getIndices().front() == 0 ? first : second, *call);
  };
  switch (call != nullptr ? call->getIntrinsicID() : intrinsic::ID{intrinsic::not_intrinsic}) {
  case intrinsic::frexp: return one_of("ast_fraction_of($0)", "ast_exponent_of($0)");
  case intrinsic::uadd_with_overflow: return one_of("$0 + $1", "$0 > (~0UL >> (64 - $w)) - $1");
  case intrinsic::usub_with_overflow: return one_of("$0 - $1", "$0 < $1");
  case intrinsic::umul_with_overflow: return one_of("1U * $0 * $1", "$1 != 0 && $0 > (~0UL >> (64 - $w)) / $1");
  case intrinsic::sadd_with_overflow: return one_of("$0 + $1", "ast_add_within(#0, #1, $w) != (long)((ulong)#0 + #1)");
  case intrinsic::ssub_with_overflow:
    return one_of("$0 - $1", "ast_subtract_within(#0, #1, $w) != (long)((ulong)#0 - #1)");
  case intrinsic::smul_with_overflow: return one_of("1U * $0 * $1", "ast_product_overflows(#0, #1, $w)");
  default: values.refuse("it uses a compound value that cannot be split into numbers");
  }
}

} // namespace asterism::translator
