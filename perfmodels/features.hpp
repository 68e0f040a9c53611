// What a call asks of any device, for each of its elements.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace asterism::detail {

enum class Operation : std::uint8_t {
  Integer,
  Float,
  Double,
  IntegerDivision,
  FloatDivision, // or a root
  DoubleDivision,
  FloatCall, // of a function such as exp
  DoubleCall,
  Branch,    // on data
  Divergent, // any operation under such a branch, once more
  Chain,     // the length of what a loop's next turn must wait for, in additions
  Turn,      // of a loop that is not unrolled
  NearLoad,  // neighbouring positions read neighbouring elements
  Broadcast, // they read the same
  RowWalk,   // each reads along a row of its own
  ColumnWalk,
  Gather, // at an index from data
};
inline constexpr std::size_t operation_count = 17;

// The kernel around the function.
enum class Skeleton : std::uint8_t { Map, Stencil, Reduce, Scan, Rows, Cols, Pairs, Sparse };
inline constexpr std::size_t skeleton_count = 8;

struct Features {
  Skeleton skeleton = Skeleton::Map;
  bool vectorises = true; // a CPU's compiler is likely to compute several positions at once
  double positions = 1;   // at which the function is called: the length of a folded line
  std::array<double, operation_count> operations{};
  double bytes_read = 0;
  double bytes_written = 0;
  double table_bytes = 0; // of the largest container that it gathers from

  double& operator[](Operation operation) { return operations[static_cast<std::size_t>(operation)]; }
  double operator[](Operation operation) const { return operations[static_cast<std::size_t>(operation)]; }
};

} // namespace asterism::detail
