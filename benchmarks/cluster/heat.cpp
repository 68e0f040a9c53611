#include "cluster.hpp"
#include "mpi_heat.hpp"

#include <asterism/asterism.hpp>

#include <mpi.h>
#include <sys/resource.h>

#include <cstdio>

namespace ast = asterism;

namespace benchmark {
namespace {

using std::size_t;

ASTERISM_FUNCTION(float, speckled, (ast::Index3D at, size_t last), {
  if (min(min(at.i, at.j), at.k) == 0 || max(max(at.i, at.j), at.k) == last) return 0;
  return (float)((at.i * 7 + at.j * 13 + at.k * 29) % 64 + at.i) / 64;
});

ASTERISM_FUNCTION(float, diffuse, (ast::Region3D<float> t), {
  return t(0, 0, 0) / 4 + (t(-1, 0, 0) + t(1, 0, 0) + t(0, -1, 0) + t(0, 1, 0) + t(0, 0, -1) + t(0, 0, 1)) / 8;
});

constexpr int rounds = 9;

class Heat {
public:
  explicit Heat(size_t side) : now(side, side, side), next_(side, side, side) {
    ast::Map(speckled)(now, ast::indices(side, side, side), side - 1);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      ast::MapOverlap(diffuse).radius(1, 1, 1).edge(ast::Edge::None).name("heat")(next_, now);
      swap(now, next_);
    }
    ast::wait();
  }

  ast::Tensor3<float> now;

private:
  ast::Tensor3<float> next_;
};

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

double of_all_ranks(double own, MPI_Op op) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  return own;
}

void describe_rank(size_t planes, double megabytes) {
  const ast::SkeletonReport heat = ast::report().at("heat");
  std::printf("rank %zu: %zu planes, peak memory %.1f MB past start-up, %zu CPU workers; tasks on CPU %zu, CUDA %zu\n",
              ast::cluster::rank(), planes, megabytes, ast::worker_count(ast::Device::Cpu), heat.cpu.tasks,
              heat.cuda.tasks);
}

} // namespace

void compare_heat(size_t side) {
  const int steps = side >= 64 && side < 256 ? 1000 : 40; // so that a round outlasts the waking of its threads
  Heat(32).run(40);
  const double at_start = peak_megabytes();
  Heat ours(side);
  ours.run(steps);
  const size_t sent_before = ast::report().bytes_to_ranks;
  ours.run(steps);
  const double sent = of_all_ranks(static_cast<double>(ast::report().bytes_to_ranks - sent_before), MPI_SUM) / steps;
  const double megabytes = peak_megabytes() - at_start;
  MpiHeat peer = [&] {
    const auto own = ast::cluster::read_local(ours.now);
    if (own.rows() < 2) throw std::runtime_error("the peer needs two planes on each rank");
    describe_rank(own.rows(), megabytes);
    return MpiHeat(side, own.first_row(), own, std::max(static_cast<int>(ast::worker_count(ast::Device::Cpu)), 1));
  }();

  std::array<std::vector<double>, 3> times;
  for (int round = 0; round < rounds; ++round) {
    for (const bool streams : {false, true}) {
      times[0].push_back(milliseconds_a_step(steps, [&] { ours.run(steps); }));
      times[streams ? 2 : 1].push_back(milliseconds_a_step(steps, [&] {
        for (int step = 0; step < steps; ++step) peer.step(streams);
      }));
    }
  }
  const auto are_close = [](float a, float b) { return std::abs(a - b) <= 1e-4F * (1 + std::abs(b)); };
  if (!std::ranges::equal(ast::cluster::read_local(ours.now), peer.planes(), are_close))
    throw std::runtime_error("the two solvers differ");
  if (ast::cluster::rank() > 0) return;
  const auto borders = static_cast<double>(2 * (ast::cluster::size() - 1) * side * side * sizeof(float));
  if (borders > 0) std::printf("sent a step: %.0f bytes, %.4f times the borders (target 1.1)\n", sent, sent / borders);
  std::printf("%zu^3, ms a step: Asterism %.3f, MPI %.3f, MPI with streaming stores %.3f; ratio %.2f (target %.2f)\n",
              side, median_of(times[0]), median_of(times[1]), median_of(times[2]),
              median_of(times[0]) / std::min(median_of(times[1]), median_of(times[2])), side >= 512 ? 1.05 : 1.25);
}

} // namespace benchmark
