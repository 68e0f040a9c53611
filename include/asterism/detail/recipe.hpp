// What the compiled runtime is told about a call's types and functions.
#pragma once

#include <asterism/detail/definition.hpp>

#include <array>
#include <typeinfo>
#include <vector>

namespace asterism::detail {

enum class Pattern { Copy, Map, Reduce, Scan };

enum class ArgumentKind { Element, Index, Whole, Rows, Region, Value };

struct ArgumentType {
  ArgumentKind kind;
  TypeInfo element;
  int rank;
  int along; // a region's axis, or all_axes
};

enum class FunctionKind { Identity, Plus, Multiplies, Minimum, Maximum, Portable, Lambda, Plain };

struct FunctionInfo {
  FunctionKind kind = FunctionKind::Identity;
  const Definition* definition = nullptr; // of a portable function
  TypeInfo operand{};                     // of std::plus<T> and its kin
};

// What tells apart the functions, and the operators, that share a type: an address in the program, or null.
using Callees = std::array<const void*, 2>;

// There is one for each instance of a skeleton, and it is never destroyed.
struct Recipe {
  Pattern pattern;
  int rank;
  FunctionInfo function;
  FunctionInfo op;
  TypeInfo result; // the output's element, or the accumulator
  std::vector<ArgumentType> arguments;
  bool has_cuda_kernels;
  bool built_by_nvcc;
  const std::type_info* instance;
};

} // namespace asterism::detail
