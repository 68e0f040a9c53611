// usage: mpirun -n N asterism-cluster-benchmark heat [SIDE] | cg [SIDE] | scaling [LOG2_SIZE]
#include "cluster.hpp"

#include <mpi.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <thread>

namespace benchmark {

double seconds_of(const std::function<void()>& action) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double began = MPI_Wtime();
  action();
  double seconds = MPI_Wtime() - began;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

double milliseconds_a_step(int steps, const std::function<void()>& run) {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return 1e3 * seconds_of(run) / steps;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

} // namespace benchmark

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  try {
    const std::string part = argc > 1 ? argv[1] : "";
    const std::size_t size = argc > 2 ? std::stoul(argv[2]) : part == "heat" ? 512 : part == "cg" ? 1024 : 24;
    if (part == "heat" && size % 16 == 0) benchmark::compare_heat(size);
    else if (part == "cg" && size >= 16) benchmark::compare_cg(size);
    else if (part == "scaling" && size >= 10 && size <= 24) benchmark::estimate_scaling(std::size_t{1} << size);
    else
      throw std::invalid_argument(
          "usage: heat [SIDE, a multiple of 16] | cg [SIDE] | scaling [LOG2_SIZE, from 10 to 24]");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
