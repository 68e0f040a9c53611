#include "src/trace/saving.hpp"

#include "src/runtime/variables.hpp"
#include "src/trace/paje.hpp"

#include <unistd.h>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace asterism::detail::trace {
namespace {

namespace fs = std::filesystem;

fs::path make_folder() {
  const std::string given = variable("ASTERISM_TRACE");
  if (given.empty()) return {};
  std::error_code error;
  fs::path folder = fs::absolute(given, error);
  fs::create_directories(folder, error);
  if (!fs::is_directory(folder, error) || access(folder.c_str(), W_OK | X_OK) != 0)
    refuse_variable("ASTERISM_TRACE", "a folder that can be written");
  return folder;
}

double megabytes(std::size_t bytes) { return static_cast<double>(bytes) / 1e6; }

void summarise(std::ostream& text, const Recording& rank) {
  const Totals& totals = rank.totals;
  for (std::size_t index = 0; index < rank.lanes.size(); ++index) {
    const Lane& lane = rank.lanes[index];
    text << "  " << std::left << std::setw(12) << rank.lane_names[index] << std::right << std::setw(9) << lane.tasks
         << " tasks, busy for " << std::setw(10) << 1e3 * lane.busy_seconds << " ms " << std::setw(6)
         << 100 * lane.busy_seconds / totals.seconds << "%\n";
  }
  text << "  In " << 1e3 * totals.seconds << " ms, " << megabytes(totals.bytes_to_devices) << " MB moved to devices, "
       << megabytes(totals.bytes_to_host) << " MB to the host and " << megabytes(totals.bytes_to_ranks)
       << " MB to other ranks.\n";
  if (totals.events_left_out > 0)
    text << "  The trace is full, and lacks the last " << totals.events_left_out << " tasks and transfers.\n";
}

// Renamed into place, so that a failure leaves an earlier trace whole.
bool write_file(const fs::path& path, std::span<const Recording> ranks) {
  const fs::path draft = path.string() + "." + std::to_string(getpid());
  std::ofstream file(draft);
  file.imbue(std::locale::classic());
  write_paje(file, ranks);
  file.close();
  std::error_code error;
  if (file) fs::rename(draft, path, error);
  const bool is_written = file && !error;
  fs::remove(draft, error);
  return is_written;
}

} // namespace

bool is_wanted() {
  std::optional<fs::path>& folder = destination().folder;
  if (!folder) folder = make_folder();
  return !folder->empty();
}

void save(std::span<const Recording> ranks) {
  const fs::path path = destination().folder.value() / file_name;
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << "asterism: " << (write_file(path, ranks) ? "wrote" : "could not write")
       << " the trace " << path.string() << '\n';
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    if (ranks.size() > 1) text << "Rank " << rank << ":\n";
    summarise(text, ranks[rank]);
  }
  std::cerr << text.str();
}

} // namespace asterism::detail::trace
