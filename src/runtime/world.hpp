// The ranks of the job, and how one of them ends it.
#pragma once

#include "src/mpi/transport.hpp"
#include "src/runtime/partition.hpp"

#include <atomic>
#include <exception>
#include <optional>
#include <string>

namespace asterism::detail {

struct World {
  Transport* transport = nullptr;
  std::size_t rank = 0;
  std::size_t ranks = 1;
  std::optional<Partition> partition; // these two are set when the ranks have met
  std::vector<std::size_t> cores;     // of each rank, for a farm's jobs
  std::atomic<bool> has_met = false;
  std::atomic<bool> has_parted = false;

  [[nodiscard]] bool is_together() const { return has_met && !has_parted; }
};

// It is filled in as the runtime starts.
World& world();
// Starts the runtime if this is one of several ranks.
const World& met_world();
const Partition& partition();

// The ranks work together only there.
bool on_main_thread();

// Prints the reason with this rank's number, and ends all ranks.
[[noreturn]] void end_job(const std::string& why);
[[noreturn]] void end_job(const std::exception_ptr& exception);
// The same for a program that may have no other ranks.
[[noreturn]] void end_program(const std::string& why);

} // namespace asterism::detail
