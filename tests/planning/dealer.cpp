#include "schedulers/dealer.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <deque>

using namespace asterism::detail;
using std::size_t;

namespace {

Cut even_grains(size_t count) {
  Cut cut{0};
  extend(cut, 1000 * count, count, 1, Taper::None);
  return cut;
}

// The lengths in grains of each team's chunks, which end in the order in which they were dealt.
std::vector<std::vector<size_t>> play(const Deal& deal, const std::vector<double>& seconds_per_grain) {
  Dealer dealer(deal);
  std::vector<std::vector<size_t>> lengths(deal.paces.size());
  for (std::deque<Chunk> running; !dealer.has_ended(); running.pop_front()) {
    for (const Chunk& chunk : dealer.deal()) running.push_back(chunk);
    BOOST_REQUIRE(!running.empty());
    const Chunk chunk = running.front();
    lengths[chunk.team].push_back(chunk.last_grain - chunk.first_grain);
    dealer.finish(chunk, seconds_per_grain[chunk.team] * static_cast<double>(lengths[chunk.team].back()));
  }
  return lengths;
}

} // namespace

BOOST_AUTO_TEST_SUITE(dealer)

BOOST_AUTO_TEST_CASE(chunks_shrink_toward_the_end) {
  const TeamPace device{1, true, 1e-6, 20000};
  const auto lengths = play({even_grains(256), {device, device}}, {1e-3, 1e-3});
  for (const std::vector<size_t>& of_one : lengths) {
    BOOST_TEST(std::ranges::is_sorted(of_one, std::greater<>{}));
    BOOST_TEST(of_one.front() == 20U);
    BOOST_TEST(of_one.back() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_team_that_proves_slow_gets_no_more) {
  const TeamPace unknown{.is_device = true, .grows = true};
  const auto lengths = play({even_grains(256), {unknown, unknown}}, {1e-5, 10});
  BOOST_TEST(lengths[1] == (std::vector<size_t>{1, 1}));
  BOOST_TEST(std::ranges::max(lengths[0]) > 50U);
}

BOOST_AUTO_TEST_CASE(a_team_with_no_worker_is_passed_over) {
  const auto lengths = play({even_grains(32), {{.workers = 0}, {.workers = 4}}}, {1e-3, 1e-3});
  BOOST_TEST(lengths[0].empty());
  BOOST_TEST(lengths[1].size() == 32U);
}

BOOST_AUTO_TEST_SUITE_END()
