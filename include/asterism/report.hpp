// How the work was shared among the devices.
#pragma once

#include <asterism/device.hpp>

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace asterism {

struct DeviceReport {
  std::size_t tasks = 0;
  std::size_t elements = 0;
  double seconds = 0;   // summed over the workers
  std::string left_out; // why the latest call could not use this kind of worker; empty if it could
};

struct SkeletonReport {
  std::string name;
  std::size_t calls = 0;
  std::size_t bytes_moved = 0; // to bring its tasks their data
  DeviceReport cpu, cuda, opencl;
  std::size_t predicted_calls = 0;     // for which the platform model stood in for missing history
  std::string not_predicted;           // why it last could not, if there is one
  std::size_t fused_calls = 0;         // that ran in one pass over memory with their neighbours
  std::vector<std::string> fused_with; // the names of those neighbours
  std::string not_fused;               // why a call was last not fused with the one before it, if one was not
  std::size_t specialised_calls = 0;   // that a GPU ran alone, in a kernel that was built for their shape
  std::size_t calls_in_place = 0;      // red-black sweeps that did without their temporary

  [[nodiscard]] const DeviceReport& on(Device kind) const;
};

struct Report {
  std::vector<SkeletonReport> skeletons; // in the order of their first calls
  std::size_t bytes_to_devices = 0;      // both count the transfers for host views too
  std::size_t bytes_to_host = 0;
  std::size_t bytes_to_ranks = 0; // that this rank has sent to others

  // Throws if no skeleton of that name has been called.
  [[nodiscard]] const SkeletonReport& at(std::string_view name) const;
};

// This rank's totals since the program started. Waits for the calls submitted so far.
Report report();

std::ostream& operator<<(std::ostream& stream, const Report& report);

} // namespace asterism
