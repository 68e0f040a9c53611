#include "schedulers/dealer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

namespace asterism::detail {
namespace {

// A device fetches one chunk while it computes another.
constexpr std::size_t device_chunks_at_once = 2;
constexpr std::size_t growth = 4;
// A chunk this long hides a device's latencies.
constexpr double ample_seconds = 1e-3;
constexpr double longest_blind_chunk = 5e-3;
// Of the speed of those at work. A slower team could hold the call up with a single chunk.
constexpr double least_helpful_speed = 0.05;

} // namespace

double Dealer::TeamProgress::speed() const {
  return seconds_per_element > 0 && !seconds_to_join ? real(workers) / seconds_per_element : 0;
}

Dealer::Dealer(Deal deal) : grains_(std::move(deal.grains)), back_(grains_.size() - 1) {
  for (const TeamPace& pace : deal.paces) teams_.push_back({pace});
}

std::vector<Chunk> Dealer::deal() {
  std::vector<Chunk> chunks;
  for (std::size_t before = SIZE_MAX; chunks.size() != before;) {
    before = chunks.size();
    for (std::size_t team = 0; team < teams_.size(); ++team)
      if (const std::optional<Chunk> chunk = next(team)) chunks.push_back(*chunk);
  }
  return chunks;
}

std::optional<Chunk> Dealer::next(std::size_t team) {
  TeamProgress& progress = teams_[team];
  const bool is_known = progress.seconds_per_element > 0;
  const std::size_t at_once = progress.is_device ? device_chunks_at_once : is_known ? progress.workers : 1;
  // A slow device gets no third chunk before its second has told its speed.
  const std::size_t taken = progress.running + (is_known ? 0 : progress.finished);
  if (left() == 0 || progress.workers == 0 || progress.seconds_to_join || taken >= at_once) return std::nullopt;

  Chunk chunk = progress.from_the_end ? Chunk{team, back_ - 1, back_} : Chunk{team, front_, front_ + 1};
  if (is_known && would_finish_late(progress, size_of(chunk))) return std::nullopt;
  for (const std::size_t wanted = is_known    ? elements_wanted(progress)
                                  : taken > 0 ? progress.largest_chunk
                                              : 0;
       chunk.last_grain - chunk.first_grain < back_ - front_;) {
    Chunk longer = chunk;
    if (progress.from_the_end) --longer.first_grain;
    else ++longer.last_grain;
    if (size_of(longer) > wanted) break;
    chunk = longer;
  }
  if (progress.from_the_end) back_ = chunk.first_grain;
  else front_ = chunk.last_grain;
  ++progress.running;
  progress.running_elements += size_of(chunk);
  return chunk;
}

// A third of its fair share leaves room for error. A team that does nearly all the work needs none.
std::size_t Dealer::elements_wanted(const TeamProgress& progress) const {
  const double all_speeds = std::transform_reduce(teams_.begin(), teams_.end(), 0.0, std::plus<>{},
                                                  [](const TeamProgress& other) { return other.speed(); });
  const double share = progress.speed() / all_speeds;
  const bool all_are_known = std::ranges::all_of(
      teams_, [](const TeamProgress& other) { return other.workers == 0 || other.seconds_per_element > 0; });
  const double boldness = std::max(all_are_known ? share * share : 0, 1.0 / 3);
  const double wanted = real(left()) * share * boldness / real(progress.workers);
  return std::min(static_cast<std::size_t>(wanted), progress.largest_chunk);
}

// Whether the other teams may finish everything, that chunk too, sooner than this one would finish the chunk.
bool Dealer::would_finish_late(const TeamProgress& progress, std::size_t elements) const {
  double speed = 0;
  double backlog = real(left());
  double quickest = std::numeric_limits<double>::infinity();
  for (const TeamProgress& other : teams_) {
    // A team that has yet to show its speed may be far faster.
    if (other.speed() == 0 && other.running > 0 && real(elements) * progress.seconds_per_element > longest_blind_chunk)
      return true;
    if (&other == &progress || other.speed() == 0) continue;
    speed += other.speed();
    backlog += real(other.running_elements) / 2;
    quickest = std::min(quickest, real(elements) * other.seconds_per_element);
  }
  const std::size_t queued = progress.is_device ? progress.running_elements : 0;
  return speed > 0 && real(queued + elements) * progress.seconds_per_element > std::max(backlog / speed, quickest);
}

void Dealer::finish(const Chunk& chunk, double seconds) {
  TeamProgress& progress = teams_[chunk.team];
  const std::size_t elements = size_of(chunk);
  --progress.running;
  progress.running_elements -= elements;
  // A device's first chunk also pays for allocating memory and loading the kernel.
  if (++progress.finished == 1 && progress.is_device) return;
  const double rate = std::max(seconds, 1e-9) / real(elements);
  const double before = progress.seconds_per_element;
  const bool has_gained = before == 0 || rate < 0.75 * before;
  if (progress.grows && (has_gained || seconds < ample_seconds))
    progress.largest_chunk = std::max(progress.largest_chunk, growth * elements);
  // Recent chunks count most, since the cost may change along the call.
  const bool replaces = before == 0 || (progress.grows && has_gained);
  const std::size_t timed = progress.finished - (progress.is_device ? 1 : 0);
  const std::size_t averaged = progress.is_predicted ? std::min(timed, 1 + progress.workers) : 1 + progress.workers;
  const double weight = replaces ? 1 : 1 / real(averaged);
  progress.seconds_per_element = std::lerp(before, rate, weight);
  progress.least_seconds_per_element = timed == 1 ? rate : std::min(progress.least_seconds_per_element, rate);
  // A worker's first chunk may be mostly waking up and new pages.
  if (timed > progress.workers || seconds > ample_seconds) call_up_reserves();
}

void Dealer::call_up_reserves() {
  double speed = 0;
  for (const TeamProgress& team : teams_)
    speed += team.least_seconds_per_element > 0 ? real(team.workers) / team.least_seconds_per_element : team.speed();
  for (TeamProgress& team : teams_) {
    if (!team.seconds_to_join) continue;
    const double added = real(team.workers) / team.seconds_per_element;
    const double saving = real(left()) / speed - real(left()) / (speed + added);
    if (saving > *team.seconds_to_join && added > least_helpful_speed * speed) team.seconds_to_join.reset();
  }
}

bool Dealer::has_ended() const {
  return left() == 0 && std::ranges::all_of(teams_, [](const TeamProgress& progress) { return progress.running == 0; });
}

std::size_t Dealer::size_of(const Chunk& chunk) const { return grains_[chunk.last_grain] - grains_[chunk.first_grain]; }

} // namespace asterism::detail
