// For tests of fusion, whose loops are too short to be fused by default.
#pragma once

#include <asterism/detail/testing.hpp>
#include <asterism/report.hpp>

// CPUs then fuse calls on grids of some thousand cells, and devices build a kernel as soon as it has recurred.
class EagerFusion {
public:
  explicit EagerFusion(std::size_t lanes = 1, std::size_t cache_bytes = 65536) {
    asterism::detail::force_cut({.least_lanes = lanes, .core_cache_bytes = cache_bytes});
  }
  EagerFusion(const EagerFusion&) = delete;
  EagerFusion& operator=(const EagerFusion&) = delete;
  ~EagerFusion() { asterism::detail::force_cut({}); }
};

inline std::size_t fused_calls() {
  std::size_t calls = 0;
  for (const asterism::SkeletonReport& skeleton : asterism::report().skeletons) calls += skeleton.fused_calls;
  return calls;
}
