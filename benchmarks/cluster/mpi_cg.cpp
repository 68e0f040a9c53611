#include "mpi_cg.hpp"

#include "mpi_threads.hpp"

#include <mpi.h>

#include <array>

namespace benchmark {
namespace {

using std::size_t;

double sum_of_ranks(double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return own;
}

} // namespace

MpiCg::MpiCg(size_t side, std::span<const double> right_side, int threads)
    : side_(side), rows_(right_side.size() / side), threads_(threads),
      right_side_(right_side.begin(), right_side.end()), x_(right_side.size()), r_(x_), q_(x_),
      p_(x_.size() + 2 * side) {
  bind_threads(threads);
}

double MpiCg::apply_to_row(size_t row) {
  const double* const p = p_.data() + (row + 1) * side_;
  const double* const above = p - side_;
  const double* const below = p + side_;
  double* const q = q_.data() + row * side_;
  const size_t last = side_ - 1;
  q[0] = 4 * p[0] - above[0] - below[0] - p[1];
  q[last] = 4 * p[last] - above[last] - below[last] - p[last - 1];
  double dot = p[0] * q[0] + p[last] * q[last];
#pragma omp simd reduction(+ : dot)
  for (size_t at = 1; at < last; ++at) {
    q[at] = 4 * p[at] - above[at] - below[at] - p[at - 1] - p[at + 1];
    dot += p[at] * q[at];
  }
  return dot;
}

double MpiCg::apply_and_dot() {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int lower = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int upper = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  const auto cells = static_cast<int>(side_);
  std::array<MPI_Request, 4> requests{};
  MPI_Irecv(p_.data(), cells, MPI_DOUBLE, lower, 0, MPI_COMM_WORLD, requests.data());
  MPI_Irecv(&p_[(rows_ + 1) * side_], cells, MPI_DOUBLE, upper, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(&p_[side_], cells, MPI_DOUBLE, lower, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(&p_[rows_ * side_], cells, MPI_DOUBLE, upper, 0, MPI_COMM_WORLD, &requests[3]);
  double dot = 0;
#pragma omp parallel for schedule(static) reduction(+ : dot) num_threads(threads_)
  for (size_t row = 1; row < rows_ - 1; ++row) dot += apply_to_row(row);
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  return sum_of_ranks(dot + apply_to_row(0) + apply_to_row(rows_ - 1));
}

double MpiCg::solve(int iterations) {
  const size_t size = x_.size();
  double* const x = x_.data();
  double* const r = r_.data();
  double* const p = p_.data() + side_;
  const double* const q = q_.data();
  double norm = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : norm) num_threads(threads_)
  for (size_t at = 0; at < size; ++at) {
    x[at] = 0;
    p[at] = r[at] = right_side_[at];
    norm += r[at] * r[at];
  }
  norm = sum_of_ranks(norm);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const double alpha = norm / apply_and_dot();
    double next = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : next) num_threads(threads_)
    for (size_t at = 0; at < size; ++at) {
      r[at] -= alpha * q[at];
      next += r[at] * r[at];
    }
    next = sum_of_ranks(next);
    const double beta = next / norm;
#pragma omp parallel for simd schedule(static) num_threads(threads_)
    for (size_t at = 0; at < size; ++at) {
      x[at] += alpha * p[at];
      p[at] = r[at] + beta * p[at];
    }
    norm = next;
  }
  return norm;
}

} // namespace benchmark
