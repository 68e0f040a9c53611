#include "schedulers/whereabouts.hpp"

#include <algorithm>

namespace asterism::detail {

void Whereabouts::change(std::size_t first, std::size_t last, NodeMask kept, NodeMask added) {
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

std::size_t Whereabouts::missing_on(unsigned node, std::size_t first, std::size_t last) const {
  std::size_t missing = 0;
  for (auto stretch = std::ranges::upper_bound(stretches_, first, {}, &Stretch::end);
       first < last && stretch != stretches_.end(); ++stretch) {
    const std::size_t end = std::min(stretch->end, last);
    if ((stretch->holders & mask_of_node(node)) == 0) missing += end - first;
    first = end;
  }
  return missing;
}

void Whereabouts::note_host_use(bool writes) {
  if (last_result_was_read_) last_result_was_read_ = true;
  if (!writes) return;
  anchored_ = fresh_ = true;
  debt = 0;
}

void Whereabouts::note_call(bool writes, bool bound) {
  anchored_ = writes && bound;
  fresh_ = writes;
  if (!writes) return;
  result_before_was_read_ = last_result_was_read_.value_or(true);
  last_result_was_read_ = false;
}

std::optional<bool> Whereabouts::returns_to_host() const {
  if (!last_result_was_read_) return std::nullopt;
  return *last_result_was_read_ && result_before_was_read_;
}

} // namespace asterism::detail
