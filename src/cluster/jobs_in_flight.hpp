// A job may hold a view while it waits for a claim, which only a round of its farm can grant. So before a stream's
// source or sink takes a step that could wait for such a view, the jobs must end. All of this is for the main thread.
#pragma once

#include <cstdint>
#include <functional>

namespace asterism::detail {

// One for each farm of all ranks that is running.
class JobsInFlight {
public:
  explicit JobsInFlight(std::function<void()> finish);
  JobsInFlight(const JobsInFlight&) = delete;
  JobsInFlight& operator=(const JobsInFlight&) = delete;
  ~JobsInFlight();

  // They can use only the containers so far.
  void note_new_jobs();
  // The steps of a round itself wait for no job.
  static void hold_round(const std::function<void()>& round);

  [[nodiscard]] static bool may_exist();
  [[nodiscard]] static bool may_use(std::uint64_t container);
  static void finish_all();

private:
  std::function<void()> finish_;
  JobsInFlight* outer_;
  std::uint64_t latest_container_ = 0;
};

} // namespace asterism::detail
