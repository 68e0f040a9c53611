// What the platform model is told of a translated function.
#include "prediction/features_of.hpp"

#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/matrix.hpp>
#include <asterism/vector.hpp>

#include <boost/test/unit_test.hpp>

#include <cmath>

namespace ast = asterism;
using Op = ast::detail::Operation;

BOOST_AUTO_TEST_SUITE(outlines)

BOOST_AUTO_TEST_CASE(operations_count_by_type_and_uniform_ones_are_free) {
  ast::Vector<float> v(1000);
  float a = 2;
  const auto features =
      features_of([&] { ast::Map([=](float x) { return float(std::exp(x * (a / 3) * 0.3) / x); })(v, v); });
  BOOST_TEST(features[Op::Float] == 1);
  BOOST_TEST(features[Op::FloatDivision] == 0);
  BOOST_TEST(features[Op::Double] == 1);
  BOOST_TEST(features[Op::DoubleDivision] == 1);
  BOOST_TEST(features[Op::DoubleCall] > 0);
}

BOOST_AUTO_TEST_CASE(captures_sizes_and_radii_give_the_lengths_of_loops) {
  ast::Vector<float> v(1000);
  const ast::Vector<float> table(50);
  int turns = 40;
  const auto swept = [=](float x, ast::Vec<float> all) {
    for (int turn = 0; turn < turns; ++turn)
      for (std::size_t k = 0; k < all.size; ++k) x /= all(k);
    return x;
  };
  auto features = features_of([&] { ast::Map(swept)(v, v, ast::whole(table)); });
  BOOST_TEST(features[Op::FloatDivision] == 2000);
  BOOST_TEST(features[Op::Broadcast] == 2000);
  BOOST_TEST(features[Op::Chain] > 2000);
  BOOST_TEST(!features.vectorises);

  const ast::Matrix<float> in(40, 40);
  ast::Matrix<float> out(40, 40);
  const auto boxed = [](ast::Region2D<float> r) {
    float sum = 0;
    for (int down = -r.radius[0]; down <= r.radius[0]; ++down)
      for (int across = -r.radius[1]; across <= r.radius[1]; ++across) sum += r(down, across);
    return sum;
  };
  features = features_of([&] { ast::MapOverlap(boxed).radius(2, 3)(out, in); });
  BOOST_TEST(features[Op::NearLoad] == 35);
}

BOOST_AUTO_TEST_CASE(a_loop_that_data_ends_is_not_guessed) {
  ast::Vector<float> v(1000);
  const auto halved = [](float x) {
    while (x > 1) x /= 3;
    return x;
  };
  BOOST_CHECK_THROW(features_of([&] { ast::Map(halved)(v, v); }), ast::Error);
}

BOOST_AUTO_TEST_SUITE_END()
