// usage: mpirun -n N asterism-uneven-benchmark even|quarter|drifting SIDE
// A stencil whose cost may lie in a band of its rows. The script `balance` runs it with and without fixed shares.
#include <asterism/asterism.hpp>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <map>

namespace ast = asterism;

namespace {

using std::size_t;

enum class Band { Everywhere, FirstQuarter, Drifting };

constexpr size_t steps = 300;

ASTERISM_FUNCTION(float, ramp, (ast::Index2D at), { return (float)((at.row * 7 + at.col * 13) % 64) / 64; });

// A cell in the band also reacts.
ASTERISM_FUNCTION(float, react, (ast::Region2D<float> u, ast::Index2D at, size_t first, size_t last, int rounds), {
  float value = (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4;
  if (at.row >= first && at.row < last)
    for (int round = 0; round < rounds; ++round) value += value * (1 - value) / 4096;
  return value;
});

ASTERISM_FUNCTION(uint64_t, in_millionths, (float value), { return (uint64_t)(value * 1e6F); });

void time_uneven_work(Band band, size_t side) {
  const size_t width = band == Band::Everywhere ? side : side / 4;
  const int rounds = band == Band::Everywhere ? 4 : 16;
  double seconds = 0;
  std::uint64_t checksum = 0;
  size_t sent = 0;
  // The first run only warms up. The second has new containers, and so has to find its shares again.
  for (const size_t steps_of_run : {steps / 10, steps}) {
    ast::Matrix<float> now(side, side);
    ast::Matrix<float> next(side, side);
    ast::Map(ramp)(now, ast::indices(side, side));
    const size_t sent_before = ast::report().bytes_to_ranks;
    ast::wait();
    const auto began = std::chrono::steady_clock::now();
    for (size_t step = 0; step < steps_of_run; ++step, swap(now, next)) {
      const size_t first = band == Band::Drifting ? (side - width) * step / steps : 0;
      ast::MapOverlap(react).radius(1, 1)(next, now, ast::indices(side, side), first, first + width, rounds);
    }
    ast::wait();
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    sent = ast::report().bytes_to_ranks - sent_before;
    checksum = ast::MapReduce(in_millionths, std::plus<>{})(now);
  }
  if (ast::cluster::rank() == 0)
    std::printf("%.3f ms a step, %.1f MB sent by rank 0, mean %.4f\n", 1e3 * seconds / steps,
                static_cast<double>(sent) / 1e6,
                static_cast<double>(checksum) / 1e6 / static_cast<double>(side * side));
}

} // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, Band> bands{
      {"even", Band::Everywhere}, {"quarter", Band::FirstQuarter}, {"drifting", Band::Drifting}};
  if (argc != 3 || !bands.contains(argv[1])) throw std::invalid_argument("usage: even|quarter|drifting SIDE");
  time_uneven_work(bands.at(argv[1]), std::stoul(argv[2]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
