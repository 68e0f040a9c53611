#include "src/plan/bands.hpp"

#include "schedulers/tuning.hpp"
#include "src/plan/obstacles.hpp"

#include <asterism/codelets/common/grid.hpp>

#include <bit>
#include <map>

namespace asterism::detail {
namespace {

bool has_totals(const CallProfile& profile) { return profile.workload.folds; }

bool can_be_banded(const CallProfile& profile) {
  return !profile.workload.two_passes && !profile.workload.shares_memory &&
         std::ranges::any_of(profile.uses, [&](const Use& use) {
           return use.stride.has_value() && !(use.written && profile.folds_to_output);
         });
}

// Grows a group by one call after another.
class GroupBuilder {
public:
  GroupBuilder(const BatchSituation& situation, std::size_t first_call, std::size_t wanted_parts)
      : situation_(situation), elements_(profile_of(first_call).workload.elements), wanted_parts_(wanted_parts),
        fewest_parts_(wanted_parts), group_{first_call} {
    while (fewest_parts_ % 2 == 0 && fewest_parts_ / 2 >= situation.teams.back().workers) fewest_parts_ /= 2;
    // Maps must lag by whole planes too if a stencil is to join them.
    for (std::size_t call = first_call;
         plane_ == 0 && call < situation.calls.size() && profile_of(call).workload.elements == elements_; ++call)
      if (const Workload& workload = profile_of(call).workload; workload.whole_planes && !is_too_wide(workload))
        plane_ = workload.plane;
    plane_ = std::max<std::size_t>(plane_, 1);
    unit_ = plane_ * std::bit_ceil(divide_up(tuning::least_lag, plane_));
  }

  // Adds the next call, or says why not.
  std::string_view grow() {
    const std::size_t call = group_.end_call();
    const CallProfile& profile = profile_of(call);
    if (!can_be_banded(profile)) return obstacle::irregular;
    if (profile.workload.whole_planes && is_too_wide(profile.workload)) return obstacle::band_too_large;
    if (profile.workload.elements != elements_ || (profile.workload.whole_planes && profile.workload.plane != plane_))
      return obstacle::other_shape;
    std::vector<Access> own = accesses_of(call);
    Order order;
    for (const Access& access : own)
      for (const Access& earlier : containers_[access.container].accesses)
        if (const std::string_view why = put_behind(access, earlier, order); !why.empty()) return why;
    const std::size_t lag = round_up(order.lag, unit_);
    if (lag > 0 && tuning::least_lags_of_a_part * lag + unit_ > elements_ / fewest_parts_)
      return obstacle::parts_too_short;
    for (Access& access : own) access.lag = lag;
    const std::size_t radius = std::max(radius_, profile.workload.halo_planes * plane_);
    const auto [bytes_of_lags, bytes_of_an_element] = bytes_with(own);
    const std::size_t band = band_for(bytes_of_an_element, radius);
    if (!group_.members.empty() && real(bytes_of_lags + band * bytes_of_an_element) >
                                       tuning::cache_fills_of_a_band * real(situation_.core_cache_bytes))
      return obstacle::band_too_large;
    radius_ = radius;
    group_.band = band;
    for (const Access& access : own) containers_[access.container].add(access);
    group_.members.push_back({lag});
    group_.longest_lag = std::max(group_.longest_lag, lag);
    group_.wraps |= order.wraps;
    return {};
  }

  [[nodiscard]] std::size_t end_call() const { return group_.end_call(); }

  // Why the calls so far had better run one after the other, if they had.
  [[nodiscard]] std::string_view why_not_worthwhile() const {
    std::size_t bytes = 0;
    bool shares = false;
    for (const auto& [index, container] : containers_) {
      bytes += container.element_bytes * elements_;
      shares |= container.is_shared();
    }
    if (!shares) return obstacle::nothing_shared;
    const bool is_short = group_.members.size() < tuning::calls_of_a_long_group;
    return bytes <= situation_.cached_bytes * (is_short ? tuning::further_fills_of_a_short_group : 1)
               ? obstacle::fits_the_cache
               : std::string_view();
  }

  FusedCalls finish() {
    for (const auto& [index, container] : containers_)
      for (const Access& access : container.accesses)
        if (access.written && container.is_shared()) group_.members[access.member].shares_its_output = true;
    std::size_t parts = wanted_parts_;
    while (parts > fewest_parts_ && tuning::lags_of_an_added_part * group_.longest_lag + unit_ > elements_ / parts)
      parts /= 2;
    group_.borders = {0};
    extend(group_.borders, elements_, parts, unit_, Taper::None);
    return std::move(group_);
  }

private:
  struct Access {
    std::size_t member, container;
    ByteRange bytes;
    std::optional<Stride> stride;
    bool written, is_a_folds_result;
    std::size_t lag = 0;
  };

  struct Container {
    void add(const Access& access) {
      accesses.push_back(access);
      if (!access.stride) return;
      element_bytes = std::max(element_bytes, access.stride->bytes);
      const auto lag = static_cast<std::ptrdiff_t>(access.lag);
      const auto radius = static_cast<std::ptrdiff_t>(access.stride->radius);
      front = std::min(front, lag - radius);
      back = std::max(back, lag + radius);
    }
    [[nodiscard]] bool is_shared() const {
      return std::ranges::count_if(accesses, [](const Access& access) { return access.stride.has_value(); }) > 1;
    }

    std::vector<Access> accesses;
    std::size_t element_bytes = 0;
    std::ptrdiff_t front = PTRDIFF_MAX, back = 0; // how far behind the first call it is first and last needed
  };

  struct Order {
    std::size_t lag = 0;
    bool wraps = false;
  };

  [[nodiscard]] const CallProfile& profile_of(std::size_t call) const {
    return situation_.profiles[situation_.calls[call].profile];
  }

  [[nodiscard]] std::vector<Access> accesses_of(std::size_t call) const {
    const CallProfile& profile = profile_of(call);
    std::vector<Access> accesses;
    for (std::size_t index = 0; index < profile.uses.size(); ++index) {
      const Use& use = profile.uses[index];
      const bool is_result = use.written && profile.folds_to_output;
      Access& access = accesses.emplace_back(Access{group_.members.size(), situation_.calls[call].containers[index],
                                                    use.reach(0, is_result ? 1 : elements_),
                                                    is_result ? std::nullopt : use.stride, use.written, is_result});
      // A fold keeps its own pieces, and takes each in the band where it ends.
      if (access.stride && has_totals(profile)) access.stride->radius += fold_piece(profile.workload);
    }
    return accesses;
  }

  static std::string_view put_behind(const Access& own, const Access& earlier, Order& order) {
    // Results of folds are written after the whole group, in the calls' order.
    if (own.is_a_folds_result || !(own.written || earlier.written) || !overlap(own.bytes, earlier.bytes)) return {};
    if (earlier.is_a_folds_result) return obstacle::needs_a_fold;
    if (!own.stride || !earlier.stride || own.stride->bytes != earlier.stride->bytes) return obstacle::far_apart;
    const auto [low, high] = std::minmax(own.stride->first_byte, earlier.stride->first_byte);
    const std::size_t distance = own.stride->radius + earlier.stride->radius + divide_up(high - low, own.stride->bytes);
    order.lag = std::max(order.lag, earlier.lag + distance);
    order.wraps |= own.stride->wraps || earlier.stride->wraps;
    return {};
  }

  // Not even a few planes of bytes would fit.
  [[nodiscard]] bool is_too_wide(const Workload& workload) const {
    return 8 * workload.plane > situation_.core_cache_bytes;
  }

  // With one more call: what must stay in the cache from one band to the next, and one element of every container.
  [[nodiscard]] std::pair<std::size_t, std::size_t> bytes_with(const std::vector<Access>& added) {
    for (const Access& access : added) containers_.try_emplace(access.container);
    std::pair<std::size_t, std::size_t> bytes;
    for (const auto& [index, container] : containers_) {
      Container grown{{}, container.element_bytes, container.front, container.back};
      for (const Access& access : added)
        if (access.container == index) grown.add(access);
      if (grown.element_bytes > 0)
        bytes.first += grown.element_bytes * static_cast<std::size_t>(grown.back - grown.front);
      bytes.second += grown.element_bytes;
    }
    return bytes;
  }

  // One that is thinner than twice the radius would mostly be its own halo.
  [[nodiscard]] std::size_t band_for(std::size_t bytes_of_an_element, std::size_t radius) const {
    const std::size_t share = std::max(tuning::cache_bytes_for_each_of_a_band, 3 * bytes_of_an_element);
    return round_up(std::max({situation_.core_cache_bytes / share, 2 * radius, unit_}), unit_);
  }

  const BatchSituation& situation_;
  std::size_t elements_, wanted_parts_, fewest_parts_;
  std::size_t plane_ = 0;  // of the stencils among the calls
  std::size_t unit_ = 0;   // of lags, bands and borders
  std::size_t radius_ = 0; // the widest of a member
  FusedCalls group_;
  std::map<std::size_t, Container> containers_;
};

std::string_view why_none_are_fused(const BatchSituation& situation) {
  if (!situation.may_fuse) return obstacle::switched_off;
  std::size_t bytes = 0;
  for (const Datum& datum : situation.data) bytes += datum.residency->bytes();
  return bytes <= situation.cached_bytes ? obstacle::fits_the_cache : std::string_view();
}

} // namespace

void FusedCalls::sweep(Phase phase, std::size_t part,
                       const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) const {
  const std::size_t elements = borders.back();
  const bool follows_a_border = part > 0 || wraps;
  const bool meets_a_border = part + 1 < parts() || wraps;
  if (phase == Phase::AtBorders && !follows_a_border) return;
  // Places count from one whole round before the first element, so that a border may lie across the ends.
  const std::size_t start = elements + borders[part];
  const std::size_t end = phase == Phase::WithinParts ? elements + borders[part + 1] : start;
  const std::size_t past_a_part = meets_a_border ? 0 : longest_lag;
  const std::size_t last_front = end + (phase == Phase::AtBorders ? 2 * longest_lag : past_a_part);
  const auto bounds_for = [&](std::size_t lag) {
    if (phase == Phase::AtBorders) return std::pair(start - lag, end + lag);
    return std::pair(follows_a_border ? start + lag : start, meets_a_border ? end - lag : end);
  };
  for (std::size_t front = start; front < last_front; front += band) {
    for (std::size_t index = 0; index < members.size(); ++index) {
      const std::size_t lag = members[index].lag;
      const auto [low, high] = bounds_for(lag);
      const std::size_t first = std::max(front - lag, low);
      const std::size_t last = std::min(front + band - lag, high);
      if (first >= last) continue;
      if (first < elements) visit(first_call + index, first, std::min(last, elements));
      if (last > elements) visit(first_call + index, std::max(first, elements) - elements, last - elements);
    }
  }
}

Fusion fuse_by_bands(const BatchSituation& situation, const std::vector<std::size_t>& parts) {
  const std::size_t calls = situation.calls.size();
  const std::string_view for_all = why_none_are_fused(situation);
  Fusion fusion{{}, std::vector(calls, for_all)};
  for (std::size_t first = 0; for_all.empty() && first < calls;) {
    GroupBuilder builder(situation, first, parts[situation.calls[first].profile]);
    std::string_view why;
    while (why.empty() && builder.end_call() < calls) why = builder.grow();
    const std::size_t end = std::max(builder.end_call(), first + 1);
    const std::string_view within = builder.why_not_worthwhile();
    for (std::size_t call = first + 1; call < end; ++call) fusion.obstacles[call] = within;
    if (end < calls) fusion.obstacles[end] = why;
    if (within.empty()) fusion.groups.push_back(builder.finish());
    first = end;
  }
  fusion.obstacles.front() = {};
  return fusion;
}

} // namespace asterism::detail
