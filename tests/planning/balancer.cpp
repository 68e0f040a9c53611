// The balancer, with ranks on paper whose times follow from their rows.
#include "src/cluster/balancer.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <numeric>
#include <random>

using asterism::detail::Balancer;
using ByRank = Balancer::ByRank;
using std::size_t;

namespace {

struct PaperJob {
  ByRank guessed_speeds = ByRank(4, 1);
  ByRank speeds = guessed_speeds;
  // Of the row at that fraction of the container, in that period.
  std::function<double(double, int)> cost = [](double /*row*/, int /*period*/) { return 1; };
  int rows = 1024;
  double bytes = 1e7;
  double spare_bytes = 1e12;
  double noise = 0.05;
  // By which other programs make that rank slower in that period.
  std::function<double(size_t, int)> slowdown = [](size_t /*rank*/, int /*period*/) { return 1; };
};

struct Outcome {
  // The slowest rank's time, over that of an even split.
  double mean = 0;
  double last = 0;
  int moves = 0;
  int last_move = 0;
  ByRank shares{};
};

ByRank seconds_of(const PaperJob& job, const ByRank& shares, int period) {
  ByRank seconds(shares.size());
  double work = 0;
  double border = 0;
  int row = 0;
  for (size_t rank = 0; rank < shares.size(); ++rank) {
    border += shares[rank] * job.rows;
    for (; row < std::lround(border); ++row) seconds[rank] += job.cost((row + 0.5) / job.rows, period);
    work += seconds[rank];
    seconds[rank] /= job.speeds[rank];
  }
  for (double& each : seconds) each *= std::reduce(job.speeds.begin(), job.speeds.end()) / work;
  return seconds;
}

// An even period takes 20 ms. Times are off by up to the noise, and in every 7th period some rank is held up.
Outcome run(const PaperJob& job, int periods = 150) {
  Balancer balancer(job.guessed_speeds);
  std::mt19937 engine(1);
  Outcome outcome;
  for (int period = 0; period < periods; ++period) {
    ByRank seconds = seconds_of(job, balancer.shares(), period);
    outcome.last = std::ranges::max(seconds);
    outcome.mean += outcome.last / periods;
    for (double& each : seconds) each *= 0.02 * (1 + job.noise * (static_cast<double>(engine() % 100) / 50 - 1));
    for (size_t rank = 0; rank < seconds.size(); ++rank) seconds[rank] *= job.slowdown(rank, period);
    if (period % 7 == 0) seconds[static_cast<size_t>(period) % seconds.size()] *= 2;
    if (!balancer.observe(seconds, 1, job.bytes, [&] { return ByRank(seconds.size(), job.spare_bytes); })) continue;
    ++outcome.moves;
    outcome.last_move = period;
  }
  outcome.shares = balancer.shares();
  return outcome;
}

double costly_quarter(double row, int /*period*/) { return row > 0.3 && row < 0.55 ? 30 : 1; }

} // namespace

BOOST_AUTO_TEST_SUITE(balancer)

BOOST_AUTO_TEST_CASE(even_work_moves_nothing) {
  BOOST_TEST(run({}, 1000).moves == 0);
  BOOST_TEST(run({.guessed_speeds = {35, 4, 4, 4}}, 1000).moves == 0);
}

BOOST_AUTO_TEST_CASE(costly_rows_are_spread_and_then_stay) {
  const Outcome outcome = run({.cost = costly_quarter}, 500);
  BOOST_TEST(outcome.last < 1.1);
  BOOST_TEST(outcome.last_move < 150);
  BOOST_TEST(std::reduce(outcome.shares.begin(), outcome.shares.end()) == 1, boost::test_tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(borders_settle_at_a_narrow_band_on_a_noisy_machine) {
  const auto narrow_band = [](double row, int /*period*/) { return row > 0.6 && row < 0.65 ? 60 : 1; };
  const Outcome outcome = run({.cost = narrow_band, .noise = 0.2});
  BOOST_TEST(outcome.mean < 1.17);
  BOOST_TEST(outcome.moves <= 12);
}

BOOST_AUTO_TEST_CASE(borders_rest_although_ranks_are_slowed_in_turn) {
  const auto in_turn = [](size_t rank, int period) { return static_cast<size_t>(period) / 10 % 4 == rank ? 1.35 : 1; };
  const Outcome outcome = run({.cost = costly_quarter, .slowdown = in_turn}, 1000);
  BOOST_TEST(outcome.moves < 20);
  BOOST_TEST(outcome.mean < 1.15);
}

BOOST_AUTO_TEST_CASE(borders_that_have_come_to_rest_still_follow_the_work) {
  const auto in_turn_at_first = [](size_t rank, int period) {
    return period < 300 && static_cast<size_t>(period) / 10 % 4 == rank ? 1.35 : 1;
  };
  const auto jumping = [](double row, int period) { return costly_quarter(period < 300 ? row : 1 - row, period); };
  BOOST_TEST(run({.cost = jumping, .slowdown = in_turn_at_first}, 340).last < 1.2);
  BOOST_TEST(run({.cost = jumping, .slowdown = in_turn_at_first}, 1000).last < 1.1);
}

BOOST_AUTO_TEST_CASE(wrong_guesses_at_the_speeds_are_made_up_for) {
  BOOST_TEST(run({.speeds = {1, 0.5, 1, 1}}).last < 1.1);
  for (const double gpu : {8, 150, 1000})
    BOOST_TEST(run({.guessed_speeds = {35, 4, 4, 4}, .speeds = {gpu, 4, 4, 4}}).last < 1.15);
}

BOOST_AUTO_TEST_CASE(one_move_finds_what_a_gpu_is_worth) {
  const Outcome outcome = run({.guessed_speeds = {4, 35, 4, 4}, .speeds = {4, 120, 4, 4}}, 4);
  BOOST_TEST(outcome.moves == 1);
  BOOST_TEST(outcome.last < 1.15);
}

BOOST_AUTO_TEST_CASE(ranks_that_add_next_to_nothing_get_no_rows) {
  const PaperJob job{.guessed_speeds = {4, 35, 4, 4}, .speeds = {4, 1000, 4, 4}};
  BOOST_TEST(run(job).shares == (ByRank{0, 1, 0, 0}), boost::test_tools::per_element());
  BOOST_TEST(run(job).moves == 1);
  PaperJob crowded = job;
  crowded.spare_bytes = 1e5;
  BOOST_TEST(std::ranges::min(run(crowded, 4).shares) > 0);
}

BOOST_AUTO_TEST_CASE(ranks_that_only_seemed_slow_get_rows_again) {
  const auto costly_end = [](double row, int /*period*/) { return row > 0.75 ? 300 : 1; };
  BOOST_TEST(run({.guessed_speeds = {35, 4, 4, 4}, .speeds = {4, 4, 4, 4}, .cost = costly_end}, 500).last < 1.5);
}

BOOST_AUTO_TEST_CASE(a_rank_that_is_a_little_slower_keeps_its_rows) {
  ByRank speeds(20, 16);
  speeds[0] = 15;
  const auto costly_row = [](double row, int /*period*/) { return row > 0.5 && row < 0.55 ? 5 : 1; };
  BOOST_TEST(run({.guessed_speeds = speeds, .cost = costly_row}).shares[0] > 0.04);
}

BOOST_AUTO_TEST_CASE(ranks_that_work_in_turn_keep_sound_shares) {
  Balancer balancer({1, 1});
  for (size_t period = 0; period < 20; ++period)
    balancer.observe(period % 2 == 0 ? ByRank{0.02, 0} : ByRank{0, 0.02}, 1, 1e7, [] { return ByRank(2, 1e12); });
  BOOST_TEST(balancer.shares() == ByRank(2, 0.5), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(borders_follow_a_drifting_band) {
  const auto drifting = [](double row, int period) { return costly_quarter(row + 0.3 - period / 200.0, period); };
  BOOST_TEST(run({.cost = drifting}).mean < 1.6);
  BOOST_TEST(run({.cost = drifting, .bytes = 1e15}).mean > 2.5);
}

BOOST_AUTO_TEST_CASE(borders_never_give_up_on_a_band_that_outruns_some_moves) {
  for (int periods = 100; periods <= 400; periods += 10) {
    const auto drifting = [&](double row, int period) {
      return costly_quarter(row + 0.3 - 0.75 * period / periods, period);
    };
    BOOST_TEST(run({.cost = drifting}, periods).mean < 1.55, "it crosses in " << periods << " periods");
  }
}

BOOST_AUTO_TEST_CASE(it_gives_up_where_no_border_suits) {
  BOOST_TEST(run({.guessed_speeds = {1, 1}, .rows = 3}, 1000).moves < 10);
  const auto one_row = [](double row, int /*period*/) { return row > 0.3 && row < 0.301 ? 5000 : 1; };
  BOOST_TEST(run({.cost = one_row}, 1000).moves < 10);
  for (const size_t ranks : {4U, 16U, 64U})
    BOOST_TEST(run({.guessed_speeds = ByRank(ranks, 1), .cost = one_row, .noise = 0.2}, 2000).moves < 40);
}

BOOST_AUTO_TEST_CASE(it_tries_again_after_a_disturbance_has_made_it_give_up) {
  for (int end = 40; end < 200; end += 7) {
    const auto in_turn = [&](size_t rank, int period) {
      return period < end && static_cast<size_t>(period) / 3 % 2 == rank ? 2 : 1;
    };
    BOOST_TEST(run({.guessed_speeds = {1, 1}, .cost = costly_quarter, .slowdown = in_turn}, 1500).last < 1.2);
  }
}

BOOST_AUTO_TEST_CASE(a_move_must_repay_its_transfers) {
  BOOST_TEST(run({.cost = costly_quarter, .bytes = 1e12}).moves == 0);
}

BOOST_AUTO_TEST_CASE(a_rank_takes_no_rows_that_it_has_no_memory_for) {
  const Outcome outcome = run({.cost = costly_quarter, .spare_bytes = 0});
  BOOST_TEST(outcome.shares == ByRank(4, 0.25), boost::test_tools::per_element());
  BOOST_TEST(outcome.moves < 10);
}

BOOST_AUTO_TEST_CASE(a_rank_that_was_left_out_gets_no_rows_that_it_has_no_memory_for) {
  const PaperJob job{.guessed_speeds = {35, 4, 4, 4}, .speeds = {1000, 1, 1, 1}};
  const ByRank only_the_first{1, 0, 0, 0};
  Balancer balancer(job.guessed_speeds);
  const auto observe = [&](double even_seconds, double spare_bytes) {
    ByRank seconds = seconds_of(job, balancer.shares(), 0);
    for (double& each : seconds) each *= even_seconds;
    balancer.observe(seconds, 1, job.bytes, [&] { return ByRank(4, spare_bytes); });
  };
  for (int period = 0; period < 20; ++period) observe(0.02, job.spare_bytes);
  BOOST_REQUIRE(balancer.shares() == only_the_first);
  for (int period = 0; period < 50; ++period) {
    observe(0.2, 0);
    BOOST_REQUIRE(balancer.shares() == only_the_first);
  }
}

BOOST_AUTO_TEST_SUITE_END()
