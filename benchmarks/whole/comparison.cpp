#include "comparison.hpp"

#include "clock.hpp"
#include "solver.hpp"

#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>

namespace whole {
namespace {

using namespace std::chrono_literals;

// What one run may read and write: about 70 ms of 16 cores, or 50 ms of an H100.
constexpr double cpu_bytes_a_run = 8e9;
constexpr double gpu_bytes_a_run = 150e9;
constexpr int least_steps = 4;

// For fused kernels to fall due and be built.
constexpr int warm_up_seconds_with_cuda = 3;

// Rounds stop early once a case has had its time.
constexpr int most_rounds = 5;
constexpr int least_rounds = 3;
constexpr double seconds_a_case = 1;
constexpr double seconds_a_slow_case = 4; // past this, one round will do

struct Contender {
  Solver* solver;
  std::function<void()> run;
  std::chrono::milliseconds rest; // until its threads have stopped spinning
  std::vector<double> seconds{};
};

std::unique_ptr<Peer> make_peer(const Case& chosen) {
#ifdef BENCHMARK_HAS_CUDA
  if (peer_is_cuda()) return cuda::make_peer(chosen.program->name, chosen.n);
#endif
  return openmp::make_peer(chosen.program->name, chosen.n);
}

int steps_for(const Case& chosen) {
  // A chain's length is part of its case.
  if (chosen.program->only_by_name) return chosen.program->most_steps;
  const double bytes_a_step = chosen.program->bytes_per_cell * std::pow(chosen.n, chosen.program->axes);
  const double affordable = (peer_is_cuda() ? gpu_bytes_a_run : cpu_bytes_a_run) / bytes_a_step;
  return static_cast<int>(std::clamp<double>(affordable, least_steps, chosen.program->most_steps)) / 2 * 2;
}

bool wants_another_round(int rounds, double seconds) {
  if (rounds < least_rounds) return rounds == 0 || seconds < seconds_a_slow_case;
  return rounds < most_rounds && seconds < seconds_a_case;
}

// The restart also wakes the threads. Returns the checksum.
double take_turn(Contender& contender) {
  contender.solver->restart();
  contender.seconds.push_back(seconds_of(contender.run));
  const double checksum = contender.solver->checksum();
  std::this_thread::sleep_for(contender.rest);
  return checksum;
}

bool all_agree(const std::vector<double>& checksums, double expected, double tolerance) {
  const auto odd = std::ranges::find_if_not(
      checksums, [&](double checksum) { return std::abs(checksum - expected) <= tolerance * std::abs(expected); });
  if (odd != checksums.end()) std::printf("  RESULTS DIFFER: %.12g, not %.12g", *odd, expected);
  return odd == checksums.end();
}

} // namespace

bool peer_is_cuda() {
  [[maybe_unused]] const bool has_worker = has_cuda_worker();
#ifdef BENCHMARK_HAS_CUDA
  return has_worker;
#else
  return false;
#endif
}

Outcome compare_with_peers(const Case& chosen, const Options& options) {
  const int steps = options.tiny ? least_steps : steps_for(chosen);
  const std::unique_ptr<Solver> solver = make_ours(chosen.program->name, chosen.n);
  const std::unique_ptr<Peer> peer = make_peer(chosen);
  const auto peer_rest = peer_is_cuda() ? 0ms : 10ms;
  Contender ours{solver.get(), [&] { solver->run(steps); }, options.times_peers ? 25ms : 0ms};
  Contender plain{peer.get(), [&] { peer->run(steps); }, peer_rest};
  Contender fused{peer.get(), [&] { peer->run_fused(steps); }, peer_rest};
  const auto contenders = options.times_peers ? std::vector{&ours, &plain, &fused} : std::vector{&ours};

  // The first run of each is not counted.
  const double expected = take_turn(plain);
  std::vector<double> checksums{take_turn(ours)};
  if (options.times_peers) checksums.push_back(take_turn(fused));
  const int warm_up = options.warm_up_seconds.value_or(peer_is_cuda() && !options.tiny ? warm_up_seconds_with_cuda : 0);
  for (double spent = 0; spent < warm_up;)
    spent += seconds_of([&] {
      solver->restart();
      ours.run();
    });
  for (Contender* contender : contenders) contender->seconds.clear();
  double spent = 0;
  for (int round = 0; wants_another_round(round, spent); ++round)
    spent += seconds_of([&] {
      for (Contender* contender : contenders) checksums.push_back(take_turn(*contender));
    });

  const auto a_step = [&](const Contender& contender) { return 1e6 * median(contender.seconds) / steps; };
  Outcome outcome;
  std::printf("%-9s n=%-5d ours %9.1f", std::string(chosen.program->name).c_str(), chosen.n, a_step(ours));
  if (options.times_peers) {
    outcome.over_plain = a_step(ours) / a_step(plain);
    std::printf("  plain %9.1f  fused %9.1f | over plain %5.2f  over fused %5.2f", a_step(plain), a_step(fused),
                outcome.over_plain, a_step(ours) / a_step(fused));
  }
  outcome.results_agree = all_agree(checksums, expected, chosen.program->tolerance);
  std::printf("\n");
  return outcome;
}

Outcome time_first_run(const Case& chosen) {
  constexpr int steps = 100;
  has_cuda_worker(); // so that the runtime's start is not timed
  const std::unique_ptr<Solver> solver = make_ours(chosen.program->name, chosen.n);
  std::vector<double> checksums;
  const auto whole_run = [&] {
    solver->restart();
    solver->run(steps);
    checksums.push_back(solver->checksum());
  };
  const double first = seconds_of(whole_run);
  std::vector<double> later;
  double spent = 0;
  while (later.size() < least_rounds && spent < seconds_a_case) spent += later.emplace_back(seconds_of(whole_run));

  const double limit = 1.5 * median(later) + 0.030;
  std::printf("first %-9s n=%-5d ms for %d steps: first %8.1f  later %8.1f  limit %8.1f  %s",
              std::string(chosen.program->name).c_str(), chosen.n, steps, 1e3 * first, 1e3 * median(later), 1e3 * limit,
              first <= limit ? "met" : "MISSED");
  const bool agree = all_agree(checksums, checksums.back(), chosen.program->tolerance);
  std::printf("\n");
  return {agree};
}

} // namespace whole
