#include "src/cuda/graph_cache.hpp"

#include <algorithm>

namespace asterism::detail::cuda {

void GraphCache::add(const LaunchConfig& config, std::span<const ParameterBytes> parameters) {
  try {
    if (list_.size() == 0)
      for (Known& known : graphs_) candidates_.push_back({&known});
    list_.add(config, parameters);
    std::size_t kept = 0;
    for (Match match : candidates_)
      if (still_matches(match, list_.size() - 1)) candidates_[kept++] = match;
    candidates_.resize(kept);
    if (candidates_.empty()) issue_held();
  } catch (...) {
    start_list();
    throw;
  }
  if (list_.size() == most_graph_launches) flush();
}

void GraphCache::flush() {
  try {
    if (!replay()) {
      // The launches go first, so that the device has work while a graph is made.
      issue_held();
      if (list_.size() >= least_graph_launches && !was_refused_) remember();
    }
  } catch (...) {
    start_list();
    throw;
  }
  start_list();
}

bool GraphCache::still_matches(Match& match, std::size_t index) const {
  const LaunchList& known = match.known->list;
  if (index >= known.size() || known.config(index) != list_.config(index)) return false;
  if (!list_.has_same_parameters(index, known)) ++match.changed;
  return 100 * match.changed <= most_changed_percent * known.size();
}

bool GraphCache::matches(Known& known) const {
  if (known.list.size() != list_.size()) return false;
  Match match{&known};
  for (std::size_t index = 0; index < list_.size(); ++index)
    if (!still_matches(match, index)) return false;
  return true;
}

void GraphCache::issue_held() {
  while (issued_ < list_.size()) launcher_->launch(list_, issued_++);
}

bool GraphCache::replay() {
  std::erase_if(candidates_, [&](const Match& match) { return match.known->list.size() != list_.size(); });
  if (candidates_.empty()) return false;
  const auto [known, changed] = *std::ranges::min_element(candidates_, {}, &Match::changed);
  if (changed > 0) {
    for (std::size_t index = 0; index < list_.size(); ++index) {
      if (list_.has_same_parameters(index, known->list) || known->graph->update(list_, index)) continue;
      was_refused_ = true;
      graphs_.clear();
      return false;
    }
    known->list = list_;
  }
  known->last_use = ++lists_;
  known->graph->launch();
  return true;
}

void GraphCache::remember() {
  auto known = std::ranges::find_if(remembered_, [&](Known& one) { return matches(one); });
  if (known == remembered_.end()) {
    known = remembered_.size() < most_remembered_lists ? remembered_.emplace(known)
                                                       : std::ranges::min_element(remembered_, {}, &Known::last_use);
    known->runs = 0;
  }
  known->list = list_;
  known->last_use = ++lists_;
  if (++known->runs >= runs_before_graph && make_graph()) remembered_.erase(known);
}

bool GraphCache::make_graph() {
  if (graphs_.size() == most_graphs) {
    const auto oldest = std::ranges::min_element(graphs_, {}, &Known::last_use);
    if (lists_ - oldest->last_use < lists_before_eviction) return false;
    graphs_.erase(oldest);
  }
  std::unique_ptr<Graph> graph = launcher_->make_graph(list_);
  was_refused_ = !graph;
  if (graph) graphs_.push_back({list_, std::move(graph), lists_});
  return !was_refused_;
}

void GraphCache::start_list() {
  list_.clear();
  issued_ = 0;
  candidates_.clear();
}

} // namespace asterism::detail::cuda
