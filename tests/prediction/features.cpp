// What is read from a call's skeleton, arguments and text.
#include "prediction/features_of.hpp"

#include <asterism/arguments.hpp>
#include <asterism/error.hpp>
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/map_pairs.hpp>
#include <asterism/map_reduce.hpp>
#include <asterism/matrix.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>

#include <boost/test/unit_test.hpp>

namespace ast = asterism;
using ast::detail::Features;
using ast::detail::Skeleton;
using Op = ast::detail::Operation;

namespace {

ASTERISM_FUNCTION(float, axpy, (float x, float y, float a), { return (a + 1) * x + y; });
ASTERISM_FUNCTION(float, widened, (float x), { return (float)(exp(x * 0.5) / x); });
ASTERISM_FUNCTION(float, squared, (float x), { return x * x; });
ASTERISM_FUNCTION(float, repeated, (float x, int turns), {
  for (int turn = 0; turn < turns; ++turn) x = squared(x);
  return x;
});
ASTERISM_FUNCTION(float, triangle, (float x, int side), {
  for (int row = 0; row < side; ++row)
    for (int col = 0; col < row; ++col) x *= x;
  for (int step = 256; step > 0; step /= 2) x /= x + 1;
  return x;
});
ASTERISM_FUNCTION(float, halved_if_large, (float x), {
  if (x > 1) x = x / 2;
  return x;
});
ASTERISM_FUNCTION(float, swept, (float x, ast::Vec<float> all), {
  float sum = all((size_t)x);
  for (size_t k = 0; k < all.size; ++k) sum += all(k);
  return sum;
});
ASTERISM_FUNCTION(float, boxed, (ast::Region2D<float> r), {
  float sum = 0;
  for (int down = -r.radius[0]; down <= r.radius[0]; ++down)
    for (int across = -r.radius[1]; across <= r.radius[1]; ++across) sum += r(down, across);
  return sum;
});
ASTERISM_FUNCTION(float, until_small, (float x), {
  while (x > 2) x /= 2;
  return x;
});
ASTERISM_FUNCTION(float, as_long_as_it_says, (float x), { return repeated(1.F, (int)x); });
ASTERISM_FUNCTION(float, leaves_early, (float x), {
  for (int turn = 0; turn < 100; ++turn) {
    if (x > 5) break;
    x += 1;
  }
  return x;
});
ASTERISM_FUNCTION(float, seldom_long, (float x), { return x > 5 ? repeated(x, 10000) : x; });
ASTERISM_FUNCTION(float, long_unless_large, (float x), {
  if (x > 5) return x;
  return repeated(x, 10000);
});
ASTERISM_FUNCTION(float, long_after_and, (float x), { return x > 5 && repeated(x, 10000) > 1 ? 1.F : 0.F; });
ASTERISM_FUNCTION(float, long_at_the_end, (float x, size_t at, int turns), {
  if (at >= 900) x = repeated(x, turns);
  return x;
});
ASTERISM_FUNCTION(float, all_but_the_centre, (float x), {
  for (int at = -20; at <= 20; ++at) {
    if (at == 0) continue;
    x = repeated(x, 1000);
  }
  return x;
});
ASTERISM_FUNCTION(float, clamped_turns, (float x, size_t at), {
  size_t end = at + 010;
  if (end > 1000) end = 1000;
  for (size_t turn = at; turn < end; ++turn) x *= x;
  return x;
});
ASTERISM_STRUCT(Settings, {
  char flag;
  double scale;
  short turns;
});
ASTERISM_FUNCTION(float, as_set, (float x, Settings settings), { return repeated(x, settings.turns); });

ASTERISM_FUNCTION(float, nine_maxima, (float x), {
  for (int k = 0; k < 9; ++k) x = max(x * x, 0.5f);
  return x;
});
ASTERISM_FUNCTION(float, many_maxima, (float x), {
  for (int k = 0; k < 16; ++k) x = min(max(x, 0.5f), 1.0f);
  return x;
});
ASTERISM_FUNCTION(float, nest_of_sums, (float x), {
  for (int i = 0; i < 13; ++i)
    for (int k = 0; k < 13; ++k) x += 1;
  return x;
});
ASTERISM_FUNCTION(float, long_series, (float x), {
  float sum = 0;
  for (int k = 0; k < 300; ++k) sum = sum * x + 1;
  return sum;
});
ASTERISM_FUNCTION(float, capped, (float x), {
  if (x > 1) x = 1;
  return x;
});

struct Containers {
  template <class... Arguments>
  Features of_map(const auto& function, const Arguments&... arguments) {
    return features_of([&] { ast::Map(function)(out, x, arguments...); });
  }
  void check_unknown(const auto& function, const std::string& why) {
    BOOST_CHECK_EXCEPTION(of_map(function), ast::Error, [&](const ast::Error& error) {
      return std::string(error.what()).find(why) != std::string::npos;
    });
  }

  ast::Vector<float> x = ast::Vector<float>(1000, 1.F);
  ast::Vector<float> y = x;
  ast::Vector<float> out = x;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(features, Containers)

BOOST_AUTO_TEST_CASE(operations_and_bytes_of_a_map) {
  const Features seen = of_map(axpy, y, 2.F);
  BOOST_TEST((seen.skeleton == Skeleton::Map && seen.vectorises));
  BOOST_TEST(seen[Op::Float] == 2);
  BOOST_TEST(seen.bytes_read == 8);
  BOOST_TEST(seen.bytes_written == 4);
  BOOST_TEST(of_map(axpy, x, 2.F).bytes_read == 4);
}

BOOST_AUTO_TEST_CASE(precision_follows_the_rules_of_c) {
  const Features seen = of_map(widened);
  BOOST_TEST(seen[Op::Double] == 1);
  BOOST_TEST(seen[Op::DoubleDivision] == 1);
  BOOST_TEST(seen[Op::DoubleCall] > 0);
  BOOST_TEST(seen[Op::FloatCall] == 0);
}

BOOST_AUTO_TEST_CASE(loops_turn_as_often_as_values_and_sizes_say) {
  for (const int turns : {0, 1, 2, 3, 77, 5000}) {
    const Features seen = of_map(repeated, turns);
    BOOST_TEST(seen[Op::Float] == turns);
    BOOST_TEST(seen[Op::Chain] == turns);
  }
  BOOST_TEST(of_map(as_set, Settings{1, 2.5, 300})[Op::Float] == 300);
  const Features nested = of_map(triangle, 41);
  BOOST_TEST(nested[Op::Float] == 41 * 40 / 2 + 9);
  BOOST_TEST(nested[Op::FloatDivision] == 9);
}

BOOST_AUTO_TEST_CASE(short_loops_vectorise_only_if_little_is_unrolled) {
  BOOST_TEST(of_map(nine_maxima).vectorises);
  BOOST_TEST(!of_map(many_maxima).vectorises);
  BOOST_TEST(!of_map(nest_of_sums).vectorises);
}

BOOST_AUTO_TEST_CASE(a_long_loop_vectorises_only_if_it_is_of_a_literal_length) {
  BOOST_TEST(of_map(long_series).vectorises);
  BOOST_TEST(!of_map(repeated, 300).vectorises);
}

BOOST_AUTO_TEST_CASE(a_branch_that_only_assigns_is_a_choice) { BOOST_TEST(of_map(capped)[Op::Branch] == 0); }

BOOST_AUTO_TEST_CASE(data_takes_each_side_of_a_branch_half_the_time) {
  const Features seen = of_map(halved_if_large);
  BOOST_TEST(seen[Op::Branch] == 1);
  BOOST_TEST(seen[Op::FloatDivision] == 0.5);
}

BOOST_AUTO_TEST_CASE(a_branch_on_the_position_or_a_counter_hides_no_work) {
  BOOST_TEST(of_map(all_but_the_centre)[Op::Float] == 40000, boost::test_tools::tolerance(0.05));
  BOOST_TEST(of_map(long_at_the_end, ast::indices(1000), 10)[Op::Float] == 5);
  BOOST_CHECK_THROW(of_map(long_at_the_end, ast::indices(1000), 10000), ast::Error);
  BOOST_TEST(of_map(clamped_turns, ast::indices(1000))[Op::Float] == 8);
}

BOOST_AUTO_TEST_CASE(ways_of_reading) {
  const ast::Vector<float> table(300);
  const Features seen = of_map(swept, ast::whole(table));
  BOOST_TEST(seen[Op::Broadcast] == 300);
  BOOST_TEST(seen[Op::Gather] == 1);
  BOOST_TEST(seen.table_bytes == 1200);
  const ast::Matrix<float> grid(20, 30);
  ast::Matrix<float> blurred(20, 30);
  const Features stencil = features_of([&] { ast::MapOverlap(boxed).radius(2, 3)(blurred, grid); });
  BOOST_TEST((stencil.skeleton == Skeleton::Stencil));
  BOOST_TEST(stencil[Op::NearLoad] == 35);
}

BOOST_AUTO_TEST_CASE(folds_count_their_operator) {
  const Features sum = features_of([&] { static_cast<void>(ast::MapReduce(squared, std::plus<>{})(x)); });
  BOOST_TEST((sum.skeleton == Skeleton::Reduce));
  BOOST_TEST(sum[Op::Float] == 2);
  const Features pairs = features_of([&] { ast::MapPairsReduce(std::multiplies<>{}, std::plus<>{})(out, x, y); });
  BOOST_TEST((pairs.skeleton == Skeleton::Pairs));
  BOOST_TEST(pairs[Op::Float] == 2000);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_told_says_why) {
  check_unknown([](float value) { return value; }, "no portable text");
  check_unknown(until_small, "a loop in until_small");
  check_unknown(as_long_as_it_says, "a loop in repeated");
  check_unknown(leaves_early, "a loop in leaves_early");
  check_unknown(seldom_long, "a long part of seldom_long");
  check_unknown(long_unless_large, "a long part of long_unless_large");
  check_unknown(long_after_and, "a long part of long_after_and");
}

BOOST_AUTO_TEST_SUITE_END()
