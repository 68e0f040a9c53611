// The parts of the cluster benchmark. All ranks run each, and rank 0 prints.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace benchmark {

// Times the 3D heat solver beside one written by hand, and gives its memory and traffic.
void compare_heat(std::size_t side);

// The same for conjugate gradient on a square.
void compare_cg(std::size_t side);

// Measures the constants of a LogGP model with that many elements on each rank, and prints its estimate.
void estimate_scaling(std::size_t elements);

// What its records of holdings cost a rank for a stencil's step, in a job of that many ranks.
struct RecordSeconds {
  double first, later;
};
RecordSeconds seconds_of_records(std::size_t ranks);

// The slowest rank's time.
double seconds_of(const std::function<void()>& action);
// The same after a pause, in which the threads of the solver before go to sleep.
double milliseconds_a_step(int steps, const std::function<void()>& run);
double median_of(std::vector<double> values);

} // namespace benchmark
