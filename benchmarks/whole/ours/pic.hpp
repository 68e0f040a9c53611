// Particle-in-cell: n x n electrons in two beams, on a periodic line of 256 cells. Places are in cells.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(double, first_place, (size_t electron, double spacing),
                  { return spacing * ((double)electron + 0.5 * (double)(electron % 7) / 7); });
ASTERISM_FUNCTION(double, first_speed, (size_t electron, double place),
                  { return (electron % 2 == 0 ? 1 : -1) + place / 1024; });
ASTERISM_FUNCTION(void, deposit_charge, (ast::Emitter<int, double> emit, double place, double charge), {
  const int left = (int)place;
  emit(left & 255, charge * (1 - (place - left)));
  emit((left + 1) & 255, charge * (place - left));
});
ASTERISM_FUNCTION(double, field_of_charges, (double up_to, double own, double all),
                  { return up_to - own / 2 - all / 256; });
ASTERISM_FUNCTION(double, accelerated, (double speed, double place, ast::Vec<double> field), {
  const int left = (int)place;
  return speed - (field(left & 255) + (place - left) * (field((left + 1) & 255) - field(left & 255))) / 512;
});
ASTERISM_FUNCTION(double, moved_around, (double place, double speed), {
  const double next = place + speed;
  return next < 0 ? next + 256 : next >= 256 ? next - 256 : next;
});

class ParticleInCell : public Solver {
public:
  explicit ParticleInCell(std::size_t n) : place_(n * n), speed_(n * n) {}

  void restart() override {
    ast::Map(first_place)(place_, ast::indices(place_.size()), share());
    ast::Map(first_speed)(speed_, ast::indices(place_.size()), place_);
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) {
      ast::Map(moved_around)(place_, place_, speed_);
      ast::fill(density_, 1);
      ast::MapReduceByKey(deposit_charge, std::plus<>{}).unordered().into(density_, place_, -share());
      ast::Scan(std::plus<>{})(field_, density_);
      ast::Reduce(std::plus<>{}).into(sum_, field_);
      ast::Map(field_of_charges)(field_, field_, density_, sum_);
      ast::Map(accelerated)(speed_, speed_, place_, ast::whole(field_));
    }
    ast::wait();
  }

  double checksum() override { return ast::blas::dot(speed_, speed_); }

private:
  [[nodiscard]] double share() const { return 256 / static_cast<double>(place_.size()); }

  ast::Vector<double> place_, speed_, density_ = ast::Vector<double>(256), field_ = ast::Vector<double>(256);
  ast::Scalar<double> sum_;
};

} // namespace whole::ours
