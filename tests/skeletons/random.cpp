#include "support/harness.hpp"

#include <asterism/random.hpp>

#include <numbers>

using std::size_t;

namespace {

ASTERISM_STRUCT(Draws, {
  uint32_t word;
  float fraction, bell[4];
  double fine;
});

// The user's own `normal` must not be taken for the library's.
ASTERISM_FUNCTION(float, normal, (float x), { return -x; });

ASTERISM_FUNCTION(Draws, draw, (ast::Random r), {
  Draws draws;
  draws.word = ast::bits(&r);
  draws.fraction = ast::uniform(&r);
  for (int turn = 0; turn < 4; ++turn) draws.bell[turn] = normal(ast::normal(&r));
  draws.fine = ast::uniform_double(&r);
  return draws;
});

bool operator==(const Draws& a, const Draws& b) {
  return a.word == b.word && a.fraction == b.fraction && std::ranges::equal(a.bell, b.bell) && a.fine == b.fine;
}

} // namespace

BOOST_AUTO_TEST_SUITE(random_numbers)

// Two of the known answers that were published with the generator.
BOOST_AUTO_TEST_CASE(the_generator_is_philox) {
  const auto four_words = [](ast::Random r) { return tabulate(4, [&](size_t) { return ast::bits(&r); }); };
  BOOST_CHECK((four_words({}) == std::vector<uint32_t>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  BOOST_CHECK((four_words({{0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {}, 0}) ==
               std::vector<uint32_t>{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

BOOST_FIXTURE_TEST_CASE(the_numbers_are_the_same_everywhere, UsesEveryDevice) {
  constexpr size_t n = 60000;
  const auto expected = tabulate(n, [](size_t i) { return draw(ast::detail::random_stream(i, 42, 7)); });
  for_each_cut(n, [&] {
    ast::Matrix<Draws> out(200, n / 200);
    ast::Map(draw)(out, ast::random(42, 7));
    check_elements(out, expected);
  });
}

BOOST_AUTO_TEST_CASE(seeds_steps_and_elements_have_streams_of_their_own) {
  std::vector<uint32_t> words;
  for (const uint64_t number : {0UL, 1UL, 1UL << 32}) {
    for (const uint64_t step : {0UL, 1UL, 1UL << 32})
      for (const size_t index : {0UL, 1UL, 1UL << 32})
        words.push_back(draw(ast::detail::random_stream(index, number, step)).word);
  }
  std::ranges::sort(words);
  BOOST_CHECK(std::ranges::adjacent_find(words) == words.end());
}

BOOST_AUTO_TEST_CASE(the_distributions_are_right) {
  constexpr size_t n = 100000;
  ast::Vector<Draws> out(n);
  ast::Map(draw)(out, ast::random(1));
  const auto draws = out.to_vector();
  // Kolmogorov's distance, which a true sample of this size passes 999 times in 1000.
  const auto distance = [&](const auto& level_of) {
    auto levels = tabulate(n, [&](size_t i) -> double { return level_of(draws[i]); });
    std::ranges::sort(levels);
    return std::ranges::max(tabulate(n, [&](size_t i) { return std::abs(levels[i] - static_cast<double>(i) / n); }));
  };
  BOOST_TEST(distance([](const Draws& d) { return d.fraction; }) < 0.0062);
  BOOST_TEST(distance([](const Draws& d) { return d.fine; }) < 0.0062);
  BOOST_TEST(distance([](const Draws& d) { return std::erfc(d.bell[2] / std::numbers::sqrt2) / 2; }) < 0.0062);
  for (const uint32_t word : {1U, 12345U, 0x80000001U, 0xC0000001U})
    BOOST_TEST(std::abs(ast::detail::minus_log_of_fraction(word) / std::log(word * 0x1p-32) + 1) < 1e-6);
}

BOOST_AUTO_TEST_SUITE_END()
