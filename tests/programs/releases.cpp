// Two readers, of which only one has queued for a tile, release it at the same time. Writers must then get it.
#include "src/memory/tile.hpp"
#include "src/running.hpp"

#include <cstdio>
#include <cstdlib>
#include <thread>

using namespace asterism::detail;

namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s did not get the tile\n", what);
  std::_Exit(1); // shutting down would wait for the tile
}

bool queue_for(const Tile& tile, starpu_data_access_mode mode) {
  bool has_arrived = false;
  starpu_data_acquire_cb(tile.handle, mode, [](void* flag) { *static_cast<bool*>(flag) = true; }, &has_arrived);
  return has_arrived;
}

// The threads must leave within a microsecond of each other, so they seldom yield.
void meet(std::atomic<int>& arrivals, int meeting) {
  ++arrivals;
  for (unsigned tries = 1; arrivals < 2 * meeting; ++tries)
    if (tries % 4096 == 0) std::this_thread::yield();
}

} // namespace

int main() {
  constexpr int rounds = 50000;
  constexpr std::size_t bytes = 64;
  running_machine();
  const Tile* const tile =
      Tile::make(std::make_shared<Window>(std::make_shared<HostBlock>(bytes, Clearing::Zeros), 0, bytes), 0, bytes);
  std::atomic<int> arrivals = 0;
  const auto release_together = [&](int round, int delay) {
    meet(arrivals, 2 * round + 1);
    // One thread sees the meeting later than the other, by a time that depends on their cores.
    for (std::atomic<int> waited = 0; waited < delay;) ++waited;
    tile->release();
    meet(arrivals, 2 * round + 2);
  };
  const std::jthread other([&] {
    for (int round = 0; round < rounds; ++round) release_together(round, round % 64);
  });
  for (int round = 0; round < rounds; ++round) {
    require(starpu_data_acquire_try(tile->handle, STARPU_R) == 0, "the first reader");
    require(queue_for(*tile, STARPU_R), "the second reader");
    release_together(round, round / 64 % 64);
    for (const char* writer : {"the first writer", "the second writer"}) {
      require(queue_for(*tile, STARPU_RW), writer);
      tile->release();
    }
  }
  tile->unregister_now();
}
