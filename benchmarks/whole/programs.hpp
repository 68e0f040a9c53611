// The programs, and the sizes at which they are timed.
#pragma once

#include <string_view>
#include <vector>

namespace whole {

struct Program {
  std::string_view name;
  std::vector<int> sizes, two_core_sizes, tiny_sizes;
  int bytes_per_cell = 0;  // what a plain step reads and writes, from which the number of steps follows
  double tolerance = 1e-5; // between checksums, relative
  int most_steps = 100;
  bool needs_power_of_two = false;
  bool only_by_name = false;
  int axes = 2;
};

inline const std::vector<Program>& programs() {
  static const std::vector<Program> all = {
      {"cg", {256, 1024, 4096}, {64, 128, 256, 512}, {19, 70}, 112, 1e-7},
      {"rk4", {256, 1024, 4096, 8192}, {64, 128, 256, 512}, {19, 70}, 92},
      {"jacobi", {257, 1025, 8193}, {65, 129, 257, 513}, {19, 70}, 16},
      {"multigrid", {256, 4096}, {64, 128, 256, 512}, {8, 128}, 200, 1e-9, 40, true},
      {"wave", {128, 400, 501}, {32, 64}, {9, 21}, 12, 1e-4, 100, false, false, 3},
      {"lbm", {256, 4096}, {64, 256}, {19, 70}, 72},
      {"sor", {257, 1025, 4097}, {65, 257}, {19, 70}, 48, 1e-9},
      {"pricing", {256, 1024, 4096}, {64, 256}, {19, 70}, 108},
      {"water", {256, 1024, 4096}, {64, 256}, {19, 70}, 96, 1e-9},
      // The peer has one thread below a side of 65, which would be unfair to a loop as costly as this.
      {"atoms", {128, 256, 1024}, {128}, {19, 70}, 300, 1e-7, 40},
      {"pic", {256, 1024, 4096}, {64, 256}, {19, 70}, 56, 1e-7},
      {"saxpy", {1024}, {1024}, {19}, 12, 1e-5, 1000, false, true},
  };
  return all;
}

} // namespace whole
