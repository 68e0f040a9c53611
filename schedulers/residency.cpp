#include "schedulers/residency.hpp"

#include <algorithm>
#include <utility>

namespace asterism::detail {

void Residency::change(std::size_t first, std::size_t last, NodeMask kept, NodeMask added) {
  if (first == 0 && last == bytes() && stretches_.size() == 1) {
    stretches_[0].holders = (stretches_[0].holders & kept) | added;
    return;
  }
  std::vector<Stretch> changed;
  const auto extend = [&](std::size_t end, NodeMask holders) {
    if (end <= (changed.empty() ? 0 : changed.back().end)) return;
    if (!changed.empty() && changed.back().holders == holders) changed.back().end = end;
    else changed.push_back({end, holders});
  };
  for (const auto& [end, holders] : stretches_) {
    extend(std::min(end, first), holders);
    extend(std::min(end, last), (holders & kept) | added);
    extend(end, holders);
  }
  stretches_ = std::move(changed);
}

std::size_t Residency::missing_on(unsigned node, std::size_t first, std::size_t last) const {
  std::size_t missing = 0;
  for (auto stretch = std::ranges::upper_bound(stretches_, first, {}, &Stretch::end);
       first < last && stretch != stretches_.end(); ++stretch) {
    const std::size_t end = std::min(stretch->end, last);
    if ((stretch->holders & mask_of_node(node)) == 0) missing += end - first;
    first = end;
  }
  return missing;
}

Residency Residency::part(std::size_t first, std::size_t last) const {
  Residency made = *this;
  made.stretches_.assign(std::ranges::upper_bound(stretches_, first, {}, &Stretch::end),
                         std::ranges::lower_bound(stretches_, last, {}, &Stretch::end) + 1);
  for (Stretch& stretch : made.stretches_) stretch.end = std::min(stretch.end, last) - first;
  return made;
}

// The host's copy of a probe's piece is not worth another tile on every later task.
std::vector<std::size_t> Residency::seams() const {
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index + 1 < stretches_.size(); ++index)
    if ((stretches_[index].holders ^ stretches_[index + 1].holders) != mask_of_node(host_node))
      places.push_back(stretches_[index].end);
  return places;
}

void Residency::note_host_use(bool writes) {
  habit_.note_read();
  if (writers_habit_ != nullptr) std::exchange(writers_habit_, nullptr)->note_read();
  if (!writes) return;
  anchored_ = fresh_ = true;
  debt = 0;
}

void Residency::note_call(bool writes, bool bound, ReadingHabit* of_function) {
  anchored_ = writes && bound;
  fresh_ = writes;
  if (!writes) return;
  habit_.note_result();
  writers_habit_ = of_function;
  if (of_function != nullptr) of_function->note_result();
}

} // namespace asterism::detail
