// The peer: a 3D heat solver written by hand, with MPI between slabs of planes and OpenMP within them.
#pragma once

#include <cstdlib>
#include <memory>
#include <span>

namespace benchmark {

class MpiHeat {
public:
  // Two or more planes of a cube whose walls are at 0, from `first` on. The side is a multiple of 16.
  MpiHeat(std::size_t side, std::size_t first, std::span<const float> planes, int threads);

  // With `streams`, its stores go past the cache.
  void step(bool streams);
  [[nodiscard]] std::span<const float> planes() const { return {now_ + plane_, count_ * plane_}; }

private:
  void compute_band(std::size_t plane, std::size_t band, bool streams) const;

  std::size_t side_, plane_, first_, count_;
  int threads_;
  std::unique_ptr<void, decltype(&std::free)> memory_;
  float* now_; // these two have a ghost plane at each end
  float* next_;
};

} // namespace benchmark
