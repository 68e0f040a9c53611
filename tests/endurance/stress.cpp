// usage: asterism-stress CALLS SEED. Random calls from several threads, with no mismatch, hang or growth in memory.
#include "src/plan/schedule_cache.hpp"
#include "src/record/signature_cache.hpp"
#include "src/running.hpp"
#include "support/chain.hpp"
#include "support/devices.hpp"

#include <asterism/cluster.hpp>
#include <asterism/report.hpp>
#include <asterism/wait.hpp>

#include <malloc.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <future>
#include <random>
#include <thread>

namespace {

constexpr std::size_t threads = 4;
constexpr int steps_of_a_chain = 125;
// The first round may have to build all kernels.
constexpr std::chrono::minutes longest_round{5};
constexpr std::array sizes{5UL, 97UL, 1000UL, 4099UL, 20011UL, 150001UL};
// What models and pools may still gain after the first half.
[[maybe_unused]] constexpr double most_growth_of_the_heap = 4;
[[maybe_unused]] constexpr double most_growth_of_all = 48;

struct Megabytes {
  double heap, resident;
};

// They are bounded, but a short run would still be filling them.
void empty_the_caches() {
  const std::lock_guard lock(ast::detail::submission_mutex());
  ast::detail::schedule_cache().clear();
  ast::detail::signature_cache().clear();
}

Megabytes memory_in_use() {
  ast::wait();
  empty_the_caches();
  malloc_trim(0);
  // The pages of files do not count. Those of NVRTC come in whenever a first kernel falls due.
  double kilobytes = 0;
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (double more = 0; (word == "RssAnon:" || word == "RssShmem:") && status >> more) kilobytes += more;
  return {static_cast<double>(mallinfo2().uordblks) / 1e6, kilobytes * 1024 / 1e6};
}

[[noreturn]] void fail(const std::string& why) {
  static_cast<void>(std::fprintf(stderr, "FAILED: %s\n", why.c_str()));
  _exit(1);
}

// Ranks share the calls of their main threads, and those of any other thread stay with its rank.
void run_round(std::size_t round, std::mt19937& engine) {
  std::vector<std::pair<std::string, std::future<int>>> chains;
  std::packaged_task<int()> own;
  while (chains.size() < threads) {
    const auto seed = static_cast<unsigned>(engine());
    const std::size_t size = sizes[(round + chains.size()) % sizes.size()];
    const auto chain = [=] { return run_chain(seed, size, steps_of_a_chain); };
    if (chains.empty()) own = std::packaged_task<int()>(chain);
    chains.emplace_back("the chain of seed " + std::to_string(seed) + " over " + std::to_string(size) + " elements",
                        chains.empty() ? own.get_future() : std::async(std::launch::async, chain));
  }
  const std::jthread watcher([&] {
    for (auto& [name, mismatches] : chains) {
      if (mismatches.wait_for(longest_round) != std::future_status::ready) fail(name + " hangs");
      if (mismatches.get() != 0) fail(name + " differs from its model");
    }
  });
  own();
}

std::size_t total_of(const auto& count) {
  std::size_t total = 0;
  for (const ast::SkeletonReport& skeleton : ast::report().skeletons) total += count(skeleton);
  return total;
}

} // namespace

int main(int count, char** words) {
  if (count != 3) fail("usage: asterism-stress CALLS SEED");
  const std::size_t wanted = std::stoul(words[1]);
  std::mt19937 engine(std::stoul(words[2]));
  std::size_t rounds = 0;
  std::size_t calls = 0;
  const auto run_until = [&](std::size_t goal) {
    do {
      run_round(rounds++, engine);
      calls = total_of([](const ast::SkeletonReport& skeleton) { return skeleton.calls; });
      calls = ast::cluster::once([calls] { return calls; });
    } while (calls < goal);
    return memory_in_use();
  };
  const Megabytes half_way = run_until(wanted / 2);
  const Megabytes at_last = run_until(wanted);
  std::printf("%zu calls match. In the second half the heap grew by %.1f MB, and resident memory by %.1f MB\n", calls,
              at_last.heap - half_way.heap, at_last.resident - half_way.resident);
  static_cast<void>(std::fflush(stdout));
  for (const ast::Device kind : devices_under_test())
    if (total_of([&](const ast::SkeletonReport& skeleton) { return skeleton.on(kind).tasks; }) == 0)
      fail("a kind of worker under test ran no task");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // which hold freed memory back
  if (at_last.heap > half_way.heap + most_growth_of_the_heap ||
      at_last.resident > half_way.resident + most_growth_of_all)
    fail("memory grows");
#endif
}
