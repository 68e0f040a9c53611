// The compiled half of a farm.
#pragma once

#include <asterism/detail/call.hpp>

#include <functional>

namespace asterism::detail {

struct FarmOptions {
  std::string name;
  std::optional<Device> device;
  std::optional<long long> in_flight;
};

// The jobs of one call of a farm. They start in the order in which they were added. Only its maker's thread may use it.
class Batch {
public:
  explicit Batch(const FarmOptions& options);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  // Drops the jobs that have not started, and waits for the others.
  ~Batch();

  void add(std::function<void()> job);
  // Says that no further job will come, so that the caller has nothing better to do than to run some itself.
  void close();

  // Whether as many jobs as may be in flight have been added and not finished, or one has failed.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] bool oldest_has_ended() const;
  // Waits for the oldest job and its calls, and throws what it threw. No job starts once one has failed.
  void finish_oldest();

  struct State;

private:
  std::unique_ptr<State> state_;
};

} // namespace asterism::detail
