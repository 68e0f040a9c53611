// The ranks of the job, and how one of them ends it.
#pragma once

#include "src/mpi/transport.hpp"
#include "src/runtime/partition.hpp"

#include <atomic>
#include <exception>
#include <memory>
#include <string>

namespace asterism::detail {

struct World {
  Transport* transport = nullptr;
  std::size_t rank = 0;
  std::size_t ranks = 1;
  bool shares_cores = false; // with another rank
  // These four are set when the ranks have met.
  std::vector<double> shares;
  bool shares_are_given = false;         // by the user, so that no rows move
  std::shared_ptr<const Partition> home; // of the rows that ranks own in views, and compute at first
  std::vector<std::size_t> cores;        // of each rank, for a farm's jobs
  std::atomic<bool> has_met = false;
  std::atomic<bool> has_parted = false;

  [[nodiscard]] bool is_together() const { return has_met && !has_parted; }
};

// It is filled in as the runtime starts.
World& world();
// Starts the runtime if this is one of several ranks.
const World& met_world();
const Partition& home_partition();

// The ranks work together only there.
bool on_main_thread();

// Prints the reason with this rank's number, and ends all ranks.
[[noreturn]] void end_job(const std::string& why);
[[noreturn]] void end_job(const std::exception_ptr& exception);
// The same for a program that may have no other ranks.
[[noreturn]] void end_program(const std::string& why);

} // namespace asterism::detail
