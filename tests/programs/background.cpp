// usage: test-background SIDE SECONDS [exit]. Runs a loop on a device until its calls are fused, or for that long. With
// `exit`, another thread does so and then ends the program.
#include "support/devices.hpp"
#include "support/fusing.hpp"

#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/matrix.hpp>
#include <asterism/portable.hpp>
#include <asterism/wait.hpp>

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

namespace {

ASTERISM_FUNCTION(unsigned, from_above, (ast::Region2D<unsigned> r), { return r(-1, 0); });
ASTERISM_FUNCTION(unsigned, incremented, (unsigned value), { return value + 1; });

int run_loop(char** words) {
  const std::size_t side = std::stoul(words[1]);
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(words[2]));
  ast::Matrix<unsigned> now(side, side);
  ast::Matrix<unsigned> next(side, side);
  now.write()(0, 0) = 1;
  unsigned steps = 0;
  do {
    for (const unsigned last = steps + 101; steps < last; ++steps) {
      ast::MapOverlap(from_above).radius(1, 0).edge(ast::Edge::Cyclic).name("shift")(next, now);
      ast::Map(incremented).name("count")(now, next);
    }
    ast::wait();
  } while (fused_calls() == 0 && std::chrono::steady_clock::now() < end);
  const auto cells = now.read();
  const bool is_right =
      cells(steps % side, 0) == steps + 1 && std::count(cells.begin(), cells.end(), steps) + 1 == std::ssize(cells);
  std::printf("%s, %s\n", is_right ? "right" : "wrong", fused_calls() > 0 ? "fused" : "apart");
  return std::fflush(stdout);
}

} // namespace

int main(int count, char** words) {                                       // NOLINT(bugprone-exception-escape)
  if (count > 3) std::thread([&] { std::exit(run_loop(words)); }).join(); // NOLINT(concurrency-mt-unsafe)
  return run_loop(words);
}
