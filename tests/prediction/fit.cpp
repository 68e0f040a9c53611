// The fit, on a device on paper.
#include "tools/calibration/fit.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <random>

using namespace asterism::detail;

BOOST_AUTO_TEST_CASE(the_fit_predicts_new_functions_in_spite_of_noise_and_outliers) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
  const auto factor_within = [&](double most) {
    return std::pow(most, std::uniform_real_distribution<>(-1, 1)(random));
  };
  constexpr std::size_t lanes = 4096;
  PlatformModel truth(lanes);
  for (double& weight : truth.weights) weight *= 5 * factor_within(4);
  const auto observe = [&] {
    Features features{.bytes_read = 8 * factor_within(4), .bytes_written = 4};
    for (int kinds = 0; kinds < 2; ++kinds) features.operations[random() % operation_count] = 20 * factor_within(20);
    const double elements = 1e5 * factor_within(300);
    return Observation{features, {elements, truth.seconds(features, elements)}};
  };
  std::vector<Observation> training(200);
  for (std::size_t index = 0; index < training.size(); ++index) {
    training[index] = observe();
    training[index].sample.seconds *= index % 20 == 0 ? 30 : factor_within(1.1);
  }
  const PlatformModel fitted = asterism::tools::fit(training, lanes);
  int close = 0;
  for (int count = 0; count < 100; ++count) {
    const auto [features, sample] = observe();
    close += std::abs(std::log(fitted.seconds(features, sample.elements) / sample.seconds)) < std::log(1.3) ? 1 : 0;
  }
  BOOST_TEST(close >= 90);
}
