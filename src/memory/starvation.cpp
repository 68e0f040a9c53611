#include "src/memory/starvation.hpp"

#include "src/runtime/world.hpp"

#include <starpu.h>

#include <array>
#include <atomic>
#include <chrono>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds patience{10};
// Failures that lie further apart are not retries of one allocation.
constexpr std::chrono::seconds longest_gap{2};

struct alignas(64) Node {
  std::atomic<int> running_tasks = 0;
  std::atomic<Clock::time_point> first_failure{}, latest_failure{};
};

constinit std::array<Node, STARPU_MAXNODES> nodes; // NOLINT(bugprone-throwing-static-initialization): it is constinit

[[noreturn]] void give_up(unsigned node, std::size_t bytes) {
  std::array<char, 64> name{};
  starpu_memory_node_get_name(node, name.data(), name.size());
  const std::string why = std::string(name.data()) + " has no memory for " + std::to_string((bytes >> 20) + 1) +
                          " MB, since something else has taken it. Free that, or set STARPU_LIMIT_" +
                          (starpu_node_get_kind(node) == STARPU_CUDA_RAM ? "CUDA" : "OPENCL") +
                          "_MEM to the MB that are left";
  end_program(why);
}

} // namespace

void count_running_task(unsigned node, int change) {
  nodes[node].running_tasks += change;
  if (node != STARPU_MAIN_RAM) nodes[node].latest_failure = Clock::time_point();
}

void note_refused_allocation(unsigned node, std::size_t bytes) {
  Node& here = nodes[node];
  const Clock::time_point now = Clock::now();
  // A CPU task that writes a tile keeps its copies from being evicted.
  const bool may_be_freed = here.running_tasks > 0 || nodes[STARPU_MAIN_RAM].running_tasks > 0;
  if (now - here.latest_failure.exchange(now) > longest_gap || may_be_freed) here.first_failure = now;
  if (now - here.first_failure.load() > patience) give_up(node, bytes);
}

} // namespace asterism::detail
