#include "mpi_heat.hpp"

#include "mpi_threads.hpp"

#include <immintrin.h>
#include <mpi.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <vector>

namespace benchmark {
namespace {

using std::size_t;

constexpr size_t huge_page = size_t{2} << 20;
// Three planes of this many rows stay in the L2 cache.
constexpr size_t band_rows = 32;
// So that loads from one grid do not wait for stores to the other.
constexpr size_t stagger = 320;

size_t padded(size_t floats) { return ((floats + stagger) * sizeof(float) / huge_page + 1) * huge_page; }

} // namespace

MpiHeat::MpiHeat(size_t side, size_t first, std::span<const float> planes, int threads)
    : side_(side), plane_(side * side), first_(first), count_(planes.size() / plane_), threads_(threads),
      memory_(std::aligned_alloc(huge_page, 2 * padded((count_ + 2) * plane_)), std::free),
      now_(static_cast<float*>(memory_.get())),
      next_(now_ + padded((count_ + 2) * plane_) / sizeof(float) + stagger) { // NOLINT(bugprone-sizeof-expression)
  madvise(memory_.get(), 2 * padded((count_ + 2) * plane_), MADV_HUGEPAGE);
  bind_threads(threads);
#pragma omp parallel for schedule(static) num_threads(threads_)
  for (size_t at = 0; at < (count_ + 2) * plane_; ++at)
    now_[at] = next_[at] = at >= plane_ && at - plane_ < planes.size() ? planes[at - plane_] : 0;
}

void MpiHeat::compute_band(size_t plane, size_t band, bool streams) const {
  if (first_ + plane == 1 || first_ + plane == side_) return;
  static thread_local std::vector<float> buffer;
  buffer.resize(side_);
  for (size_t row = std::max<size_t>(band * band_rows, 1); row < std::min((band + 1) * band_rows, side_ - 1); ++row) {
    const float* const in = now_ + plane * plane_ + row * side_;
    float* const out = next_ + plane * plane_ + row * side_;
    float* const to = streams ? buffer.data() : out;
    const float* const below = in - plane_;
    const float* const before = in - side_;
#pragma omp simd
    for (size_t at = 1; at < side_ - 1; ++at)
      to[at] = in[at] / 4 + (below[at] + in[at + plane_] + before[at] + in[at + side_] + in[at - 1] + in[at + 1]) / 8;
    // NOLINTNEXTLINE(portability-simd-intrinsics)
    for (size_t at = 0; streams && at < side_; at += 4) _mm_stream_ps(out + at, _mm_loadu_ps(to + at));
  }
  if (streams) _mm_sfence();
}

void MpiHeat::step(bool streams) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int lower = first_ > 0 ? rank - 1 : MPI_PROC_NULL;
  const int upper = first_ + count_ < side_ ? rank + 1 : MPI_PROC_NULL;
  const auto cells = static_cast<int>(plane_);
  std::array<MPI_Request, 4> requests{};
  MPI_Irecv(now_, cells, MPI_FLOAT, lower, 0, MPI_COMM_WORLD, requests.data());
  MPI_Irecv(now_ + (count_ + 1) * plane_, cells, MPI_FLOAT, upper, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(now_ + plane_, cells, MPI_FLOAT, lower, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(now_ + count_ * plane_, cells, MPI_FLOAT, upper, 0, MPI_COMM_WORLD, &requests[3]);
  const size_t bands = (side_ + band_rows - 1) / band_rows;
#pragma omp parallel num_threads(threads_)
  {
    int have_ended = 0;
#pragma omp for collapse(2) schedule(static) nowait
    for (size_t band = 0; band < bands; ++band) {
      for (size_t plane = 2; plane < count_; ++plane) {
        compute_band(plane, band, streams);
        // Messages move only while MPI is called.
        if (have_ended == 0 && omp_get_thread_num() == 0)
          MPI_Testall(requests.size(), requests.data(), &have_ended, MPI_STATUSES_IGNORE);
      }
    }
#pragma omp master
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
#pragma omp barrier
#pragma omp for schedule(static) nowait
    for (size_t band = 0; band < bands; ++band) {
      compute_band(1, band, streams);
      compute_band(count_, band, streams);
    }
  }
  std::swap(now_, next_);
}

} // namespace benchmark
