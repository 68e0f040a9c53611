// What the jobs of farms have given the devices to do. A job's calls wait for each other, so a device takes the jobs in
// turn, and a new call waits for about one call of each other job. It needs the submission mutex.
#pragma once

#include "src/runtime/progress.hpp"

#include <vector>

namespace asterism::detail {

class Backlog {
public:
  void add(CallerId job, std::shared_ptr<Countdown> ended, unsigned node, double seconds);
  // Of jobs other than that one.
  [[nodiscard]] double seconds_on(unsigned node, CallerId job) const;

private:
  struct LatestCall {
    CallerId job;
    std::shared_ptr<Countdown> ended;
    unsigned node;
    double seconds;
  };

  std::vector<LatestCall> calls_;
};

Backlog& backlog();

} // namespace asterism::detail
