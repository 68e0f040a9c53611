#include "cluster.hpp"
#include "src/cluster/holdings.hpp"

namespace benchmark {

// One rank's work needs no others, so a large job can be had on paper.
double seconds_of_records() {
  constexpr std::size_t ranks = 1000;
  constexpr std::size_t each = 1000;
  constexpr int steps = 200;
  using asterism::detail::Holdings;
  Holdings now(ranks * each, ranks / 2, ranks);
  Holdings next = now;
  std::vector<asterism::detail::Move> moves;
  const auto run = [&] {
    for (int step = 0; step < steps; ++step, std::swap(now, next), moves.clear()) {
      for (std::size_t rank = 0; rank < ranks; ++rank)
        now.bring(rank, {std::max<std::size_t>(rank * each, 1) - 1, std::min(rank * each + each + 1, ranks * each)},
                  moves);
      for (std::size_t rank = 0; rank < ranks; ++rank) next.give(rank, {rank * each, rank * each + each});
    }
  };
  return seconds_of(run) / steps / ranks;
}

} // namespace benchmark
