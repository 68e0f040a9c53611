// A chain of calls on n * n floats, each of which needs the last, with one wait at the end.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });

class Saxpy : public Solver {
public:
  explicit Saxpy(std::size_t n) : x_(n * n), y_(n * n) {}

  void restart() override {
    ast::fill(x_, 0.5f);
    ast::fill(y_, 1.f);
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) ast::Map(saxpy)(y_, x_, y_, 0.25f);
    ast::wait();
  }

  double checksum() override { return ast::Reduce(std::plus<>{}).start(0.0)(y_); }

private:
  ast::Vector<float> x_, y_;
};

} // namespace whole::ours
