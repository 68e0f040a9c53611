#include "cluster.hpp"
#include "src/cluster/known_changes.hpp"

namespace benchmark {

// One rank's work needs no others, so a large job can be had on paper.
RecordSeconds seconds_of_records(std::size_t ranks) {
  constexpr std::size_t each = 1000;
  constexpr int first_steps = 4;
  constexpr int steps = 20000;
  using namespace asterism::detail;
  Holdings now(ranks * each, ranks / 2, ranks);
  Holdings next = now;
  std::vector<Move> moves;
  KnownChanges known;
  const auto bring = [&](Holdings& holdings, std::vector<Move>& own) {
    for (std::size_t rank = 0; rank < ranks; ++rank)
      holdings.bring(rank, {std::max<std::size_t>(rank * each, 1) - 1, std::min(rank * each + each + 1, ranks * each)},
                     own);
  };
  const auto give = [&](Holdings& holdings, std::vector<Move>& /*own*/) {
    for (std::size_t rank = 0; rank < ranks; ++rank) holdings.give(rank, {rank * each, rank * each + each});
  };
  const auto seconds_a_step = [&](int count) {
    const auto run = [&] {
      for (int step = 0; step < count; ++step, std::swap(now, next), moves.clear()) {
        constexpr std::size_t words_of_a_key = 22;
        known.apply(KnownChanges::Key(words_of_a_key, 0), bring, now, moves);
        known.apply(KnownChanges::Key(words_of_a_key, 1), give, next, moves);
      }
    };
    return seconds_of(run) / count;
  };
  return {seconds_a_step(first_steps), seconds_a_step(steps)};
}

} // namespace benchmark
