// What is timed, and the form in which Asterism and its peers enter.
#pragma once

#include "timing.hpp"

namespace benchmark {

enum class Work {
  Saxpy,     // y = y / 2 + x
  Sum,       // of x
  Dot,       // of x and y
  Scan,      // inclusive, of x into y
  Stencil2D, // half the cell and an eighth of each of 4 neighbours, of x into y, edges duplicated
  Stencil3D, // a quarter of the cell and an eighth of each of 6 neighbours
};

inline bool gives_a_value(Work work) { return work == Work::Sum || work == Work::Dot; }

// The inputs are small whole numbers of either sign, so every result is exact in any order of operations.
struct Problem {
  Work work;
  std::size_t planes, rows, cols;
  std::span<const float> x, y;
};

Contender asterism_contender(const Problem& problem);
std::vector<Contender> cpu_peers(const Problem& problem);
std::vector<Contender> cuda_peers(const Problem& problem);
std::string cuda_device_name();

} // namespace benchmark
