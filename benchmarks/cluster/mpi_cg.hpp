// The peer: conjugate gradient for the 5-point Laplacian, written by hand with MPI between bands of rows and OpenMP
// within them. Its sums are fused with the loops before them.
#pragma once

#include <span>
#include <vector>

namespace benchmark {

class MpiCg {
public:
  // This rank's rows of the right side, of which there are two or more. The solution is 0 outside the square.
  MpiCg(std::size_t side, std::span<const double> right_side, int threads);

  // Starts from 0, and gives the square of the residual's norm.
  double solve(int iterations);
  [[nodiscard]] std::span<const double> solution() const { return x_; }

private:
  [[nodiscard]] double apply_to_row(std::size_t row);
  [[nodiscard]] double apply_and_dot();

  std::size_t side_, rows_;
  int threads_;
  std::vector<double> right_side_, x_, r_, q_;
  std::vector<double> p_; // with a ghost row at each end
};

} // namespace benchmark
