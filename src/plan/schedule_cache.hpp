// The planning stage: it gives a batch its schedule, and keeps that for the batches that are like it.
#pragma once

#include "src/plan/batch_schedule.hpp"
#include "src/plan/call_schedule.hpp"

#include <unordered_map>
#include <variant>

namespace asterism::detail {

// Each call of the batch is to be planned as a batch of its own.
struct OneByOne {};

using Schedule = std::variant<OneByOne, ScheduledBatch, CallSchedule>;

// It needs the submission mutex.
class ScheduleCache {
public:
  // Also notes where the schedule will leave the data.
  Schedule schedule_for(const Batch& batch);
  void clear() {
    entries_.clear();
    calls_ = 0;
  }

private:
  struct Entry {
    std::shared_ptr<const BatchSchedule> schedule; // null for OneByOne
    std::size_t uses_left = 0;
    std::size_t uses = 0;
  };

  static bool can_serve(const Entry& entry);
  static Schedule use(const Batch& batch, Entry& entry);
  Entry& renew(const Batch& batch, BatchTeam allowed);

  std::unordered_map<Key, Entry, Key::Hash> entries_;
  std::size_t calls_ = 0;
};

ScheduleCache& schedule_cache();

} // namespace asterism::detail
