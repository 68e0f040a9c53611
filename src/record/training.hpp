// What calibration, and the tests and benchmarks of it, need of the runtime. It is not part of the public interface.
#pragma once

#include "perfmodels/platform_model.hpp"
#include "src/runtime/machine.hpp"

#include <memory>
#include <mutex>

namespace asterism::detail {

// Whichever worker ends a call adds to it.
class ObservationLog {
public:
  void add(const Observation& observation);
  // Leaves it empty.
  [[nodiscard]] std::vector<Observation> take();

private:
  std::mutex mutex_;
  std::vector<Observation> observations_;
};

// While one exists, its thread's calls run on that team alone, with the kernels that a first call gets. Each adds what
// it has shown to the log as it ends. A call with unknown features throws.
class Training {
public:
  explicit Training(const Team& trained);
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;
  ~Training();

  static Training* current();

  const Team* team;
  std::shared_ptr<ObservationLog> log = std::make_shared<ObservationLog>(); // its calls may outlive it
  Features latest_features{};                                               // of the call that is being made
};

// Of all functions, in this process, which will then store nothing of it. Calls must have ended.
void forget_history();

// For the calls from now on.
void use_platform_model(bool uses);
bool uses_platform_model();

} // namespace asterism::detail
