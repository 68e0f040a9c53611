#include "src/memory/view_wait.hpp"

#include "src/running.hpp"

#include <vector>

namespace asterism::detail {
namespace {

// Never destroyed, since other threads may wait while the program ends.
std::vector<const ViewWait*>& view_waits() {
  static auto* const waits = new std::vector<const ViewWait*>;
  return *waits;
}

} // namespace

ViewWait::ViewWait(Storage::Blockers views) : views_(std::move(views)) { view_waits().push_back(this); }

ViewWait::~ViewWait() {
  const std::lock_guard lock(submission_mutex());
  std::erase(view_waits(), this);
}

bool ViewWait::would_never_end(const Storage::Blockers& views) {
  Storage::Blockers reached = views;
  std::vector unvisited(views.begin(), views.end());
  while (!unvisited.empty()) {
    const std::shared_ptr<const Storage::View*> view = unvisited.back().lock();
    unvisited.pop_back();
    if (!view) continue;
    const ViewOwner& owner = (*view)->owner;
    if (waits_for(here(), owner)) return true;
    for (const ViewWait* wait : view_waits()) {
      if (!waits_for(wait->waiter_, owner)) continue;
      for (const auto& next : wait->views_)
        if (reached.insert(next).second) unvisited.push_back(next);
    }
  }
  return false;
}

} // namespace asterism::detail
