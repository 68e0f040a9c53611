#include "tools/calibration/fit.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/LevenbergMarquardt>
#include <unsupported/Eigen/NumericalDiff>

#include <cmath>

namespace asterism::tools {
namespace {

using detail::Observation;
using detail::PlatformModel;

// A weight that is e times its guess counts as much as a time that is off by this.
constexpr double trust_in_guesses = 0.2;
// An error beyond about this counts less and less, since some runs are disturbed.
constexpr double usual_error = 0.4;
constexpr int most_evaluations = 6000;

// The unknowns are the logarithms of the weights over their guesses, and last that of the chip's common factor.
class Errors : public Eigen::DenseFunctor<double> {
public:
  Errors(const std::vector<Observation>& observations, const PlatformModel& guessed)
      : DenseFunctor(static_cast<int>(guessed.weights.size() + 1),
                     static_cast<int>(guessed.weights.size() + 1 + observations.size())),
        observations_(&observations), guessed_(&guessed) {}

  [[nodiscard]] PlatformModel model_at(const InputType& unknowns) const {
    PlatformModel model = *guessed_;
    for (std::size_t index = 0; index < model.weights.size(); ++index)
      model.weights[index] *=
          std::exp(unknowns(static_cast<Eigen::Index>(index)) +
                   (PlatformModel::all_weights()[index].scales_with_chip ? unknowns(inputs() - 1) : 0));
    return model;
  }

  int operator()(const InputType& unknowns, ValueType& errors) const {
    const PlatformModel model = model_at(unknowns);
    errors.head(inputs()) = trust_in_guesses * unknowns;
    Eigen::Index row = inputs();
    for (const auto& [features, sample] : *observations_)
      errors(row++) =
          usual_error * std::asinh(std::log(model.seconds(features, sample.elements) / sample.seconds) / usual_error);
    return 0;
  }

private:
  const std::vector<Observation>* observations_;
  const PlatformModel* guessed_;
};

} // namespace

PlatformModel fit(const std::vector<Observation>& observations, std::size_t lanes) {
  const PlatformModel guessed(lanes);
  Eigen::NumericalDiff<Errors> errors(Errors(observations, guessed));
  Eigen::LevenbergMarquardt solver(errors);
  solver.setMaxfev(most_evaluations);
  // Not 0, since the steps of the differences are in proportion.
  Eigen::VectorXd unknowns = Eigen::VectorXd::Constant(errors.inputs(), 0.1);
  solver.minimize(unknowns);
  return errors.model_at(unknowns);
}

} // namespace asterism::tools
