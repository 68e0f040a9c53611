// What the compiled runtime is told about a call's types and functions.
#pragma once

#include <asterism/codelets/common/lines.hpp>
#include <asterism/codelets/common/readers.hpp>
#include <asterism/detail/definition.hpp>
#include <asterism/detail/translation.hpp>

#include <array>
#include <typeinfo>
#include <vector>

namespace asterism::detail {

enum class Pattern {
  Copy,
  Map,
  Reduce,
  Scan,
  Lines,    // a fold for each element of the output
  Segments, // a fold for each row of a sparse matrix; segments_body.hpp has the order of its arguments
  Custom,   // the user's own bodies
};

// A formula is a function of the library's for any type, with its OpenCL expression beside it.
enum class FunctionKind { Identity, Plus, Multiplies, Minimum, Maximum, Formula, Portable, Lambda, Plain, Translated };

struct FunctionInfo {
  FunctionKind kind = FunctionKind::Identity;
  const Definition* definition = nullptr; // of a portable function
  TypeInfo operand{};                     // of std::plus<T> and its kin
  const char* formula = nullptr;          // $0 is its first parameter
  bool may_refer_to_caller = false;
  bool reads_by_columns = false;

  const void* key = nullptr;                // of its translation, if it needs one
  std::size_t state_bytes = 0;              // that its translation takes from the start of the function's object
  const Translation* translation = nullptr; // it may be one that says why there is none
};

enum class ArgumentKind {
  Element,
  Strided,
  Index,
  Place, // the flat index, in a call of any shape
  Whole,
  Rows,
  Cols,
  Region,
  Pool,
  Kept,
  Scalar,
  Value,
  Lazy,    // its own arguments follow it
  Offsets, // of a sparse matrix's rows. If the function is to get the rows, their columns and values follow it
  Shared,  // any position may write any element, so one team runs the call
  Updated, // a position may write its own element
};

struct ArgumentType {
  ArgumentKind kind;
  TypeInfo element;
  int rank;
  int along = all_axes; // the one axis of the call that it follows: a region's, or that of a side of a pair
  bool read = true;
  bool written = false;

  FunctionInfo function{}; // these two are of a lazy argument
  std::size_t operands = 0;
  TypeInfo member{}; // these two are of one output among several: which part of the result it takes
  std::size_t member_offset = 0;
  bool is_of_a_tuple = false; // that part is left out of the keys of stored models
  bool per_entry = false;     // it follows a sparse matrix's entries, rather than its rows
  bool is_closure = false;    // a lazy argument that gives its function, to be called with these
  std::vector<TypeInfo> leading{};
  bool is_emitter = false; // a closure that later functions know as their Emitter or Appender
  bool is_block = false;   // a strided argument with several axes, or a region of a block
  bool is_summed = false;  // a shared argument that the function only adds to
};

// There is one for each instance of a skeleton, and it is never destroyed.
struct Recipe {
  Pattern pattern;
  int rank;
  FunctionInfo function;
  FunctionInfo op;
  TypeInfo result;                     // what the function gives, or the accumulator
  std::vector<ArgumentType> arguments; // the outputs come first
  std::size_t outputs;
  bool has_cuda_kernels;
  bool built_by_nvcc;
  const std::type_info* instance;

  Walk walk = Walk::Runs; // these two are of a fold of lines
  bool are_pairs = false;
  bool gives_errors = false;      // the function gives 0 or an error code, after which a thread need not go on
  std::array<bool, 3> has_body{}; // of a custom call, for each Device

  bool may_refer_to_caller = false;        // these three are set by completed()
  bool is_in_a_translated_program = false; // any plain data may then go to a device
  bool has_translated_pointers = false;    // what a call's pointers to functions point to then gives it another recipe
};

// A deposit's arguments start with a closure, and its operands: the number of sums, and those.
inline constexpr std::size_t summed_argument = 2;

inline bool has_sums(const Recipe& recipe) {
  return recipe.arguments.size() > summed_argument && recipe.arguments[summed_argument].is_summed;
}

// Looks its functions' translations up.
const Recipe* completed(Recipe* recipe);

} // namespace asterism::detail
