#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace pic {

constexpr int cells = 256;

struct Plasma {
  double *place, *speed, *density, *field;
  std::size_t electrons;
  double share; // of a cell, for each electron

  WHOLE_KERNEL void move(std::size_t electron) const {
    const double next = place[electron] + speed[electron];
    place[electron] = next < 0 ? next + cells : next >= cells ? next - cells : next;
  }

  WHOLE_KERNEL void deposit(std::size_t electron, double* sums) const {
    const double at = place[electron];
    const int left = static_cast<int>(at);
    add_to(sums + (left & 255), -share * (1 - (at - left)));
    add_to(sums + ((left + 1) & 255), -share * (at - left));
  }

  WHOLE_KERNEL void accelerate(std::size_t electron) const {
    const int left = static_cast<int>(place[electron]);
    const double on_left = field[left & 255];
    speed[electron] -= (on_left + (place[electron] - left) * (field[(left + 1) & 255] - on_left)) / 512;
  }
};

inline void start(Plasma plasma) {
  for_each_index(plasma.electrons, [=] WHOLE_KERNEL(std::size_t electron) {
    plasma.place[electron] =
        plasma.share * (static_cast<double>(electron) + 0.5 * static_cast<double>(electron % 7) / 7);
    plasma.speed[electron] = (electron % 2 == 0 ? 1 : -1) + plasma.place[electron] / 1024;
  });
}

// It leaves the density at 0 for the next deposit, and counts the ions itself.
inline void solve(Plasma plasma) {
  const auto charge = [=] WHOLE_KERNEL(int cell) { return 1 + plasma.density[cell]; };
  for_each_running_sum<cells>(charge, [=] WHOLE_KERNEL(int cell, double up_to, double all) {
    plasma.field[cell] = up_to - (1 + plasma.density[cell]) / 2 - all / cells;
    plasma.density[cell] = 0;
  });
}

inline void plain_step(Plasma plasma) {
  for_each_index(plasma.electrons, [=] WHOLE_KERNEL(std::size_t electron) { plasma.move(electron); });
  sum_into<cells>(plasma.density, plasma.electrons,
                  [=] WHOLE_KERNEL(std::size_t electron, double* sums) { plasma.deposit(electron, sums); });
  solve(plasma);
  for_each_index(plasma.electrons, [=] WHOLE_KERNEL(std::size_t electron) { plasma.accelerate(electron); });
}

inline void fused_step(Plasma plasma) {
  sum_into<cells>(plasma.density, plasma.electrons, [=] WHOLE_KERNEL(std::size_t electron, double* sums) {
    plasma.move(electron);
    plasma.deposit(electron, sums);
  });
  solve(plasma);
  for_each_index(plasma.electrons, [=] WHOLE_KERNEL(std::size_t electron) { plasma.accelerate(electron); });
}

inline double squared_speeds(int n, const double* speed) {
  return sum_to_host(n, [=] WHOLE_KERNEL(int i, int j) {
    const double own = speed[std::ptrdiff_t{i} * n + j];
    return own * own;
  });
}

} // namespace pic

class ParticleInCell : public Peer {
public:
  explicit ParticleInCell(int n) : n_(n), place_(cells_of(n)), speed_(cells_of(n)) {}

  void restart() override {
    pic::start(plasma());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) pic::plain_step(plasma());
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps, [this] { pic::fused_step(plasma()); });
    finish();
  }

  double checksum() override { return pic::squared_speeds(n_, speed_.data()); }

private:
  [[nodiscard]] pic::Plasma plasma() const {
    return {place_.data(), speed_.data(), density_.data(),
            field_.data(), cells_of(n_),  pic::cells / static_cast<double>(cells_of(n_))};
  }

  int n_;
  Array<double> place_, speed_, density_{pic::cells}, field_{pic::cells};
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
