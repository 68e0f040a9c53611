#include "schedulers/cuts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace asterism::detail {
namespace {

constexpr std::size_t ordinary_places = 1024;
// A piece of a cheap fold must be long enough to hide the start and the end of its loop.
constexpr std::size_t ordinary_step = 8192;
// Shorter ones let a batch give each worker the same rows in a fold as in the calls around it.
constexpr std::size_t shortest_fold_piece = 2048;
constexpr std::size_t least_pieces_of_a_users_fold = 16;
// Up to here, one core scans in one pass sooner than several do in two.
constexpr std::size_t longest_one_pass_scan = 65536;

std::size_t divide_up(std::size_t a, std::size_t b) { return a / b + (a % b != 0 ? 1 : 0); }

double tapered(double fraction, Taper taper) {
  switch (taper) {
  case Taper::ToTheEnd: return fraction * (2 - fraction);
  case Taper::ToBothEnds: return fraction * fraction * (3 - 2 * fraction);
  default: return fraction;
  }
}

} // namespace

std::size_t cut_step(const Workload& workload, std::size_t places) {
  const std::size_t planes = workload.elements / workload.plane;
  const std::size_t unit = workload.whole_planes || planes >= std::max<std::size_t>(places, 64) ? workload.plane : 1;
  const std::size_t units = workload.elements / unit;
  std::size_t step = std::bit_ceil(std::max(divide_up(units, ordinary_places), divide_up(ordinary_step, unit)));
  while (step > 1 && units / step < places) step /= 2;
  return step * unit;
}

void extend(Cut& cut, std::size_t last, std::size_t parts, std::size_t step, Taper taper) {
  const auto first = static_cast<double>(cut.back());
  for (std::size_t part = 1; part < parts; ++part) {
    const double fraction = tapered(static_cast<double>(part) / static_cast<double>(parts), taper);
    const double steps = std::lerp(first, static_cast<double>(last), fraction) / static_cast<double>(step);
    const std::size_t end = static_cast<std::size_t>(std::llround(steps)) * step;
    if (end > cut.back() && end < last) cut.push_back(end);
  }
  if (last > cut.back()) cut.push_back(last);
}

void extend_evenly(Cut& cut, std::size_t last, std::size_t elements_per_part, const Workload& workload) {
  const std::size_t unit = workload.whole_planes ? workload.plane : 1;
  const std::size_t step = std::max(std::min(elements_per_part, workload.longest_task) / unit, std::size_t{1}) * unit;
  while (last - cut.back() > step) cut.push_back(cut.back() + step);
  if (last > cut.back()) cut.push_back(last);
}

std::size_t fold_piece(const Workload& workload) {
  if (workload.two_passes && workload.elements <= longest_one_pass_scan) return workload.elements;
  if (workload.two_passes) return cut_step(workload, 0);
  // A user's function may be costly enough to share out even a few elements.
  return cut_step(workload, std::clamp<std::size_t>(workload.elements / shortest_fold_piece,
                                                    workload.known_cheap ? 1 : least_pieces_of_a_users_fold, 256));
}

} // namespace asterism::detail
