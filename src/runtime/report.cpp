// Looks things up in a Report, and prints one.
#include "src/runtime/ledger.hpp"
#include "src/runtime/variables.hpp"
#include "src/runtime/world.hpp"

#include <asterism/error.hpp>
#include <asterism/report.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace asterism {
namespace {

double megabytes(std::size_t bytes) { return static_cast<double>(bytes) / 1e6; }

void print_skeleton(std::ostream& text, const SkeletonReport& skeleton) {
  text << skeleton.name << ": " << skeleton.calls << (skeleton.calls == 1 ? " call, " : " calls, ")
       << megabytes(skeleton.bytes_moved) << " MB moved";
  if (skeleton.predicted_calls > 0) text << ", " << skeleton.predicted_calls << " planned by the platform model";
  text << '\n';
  if (!skeleton.not_predicted.empty()) text << "  not predicted: " << skeleton.not_predicted << '\n';
  if (skeleton.fused_calls > 0) {
    text << "  " << skeleton.fused_calls << " fused with";
    for (const std::string& name : skeleton.fused_with)
      text << (&name == skeleton.fused_with.data() ? " " : ", ") << name;
    text << '\n';
  }
  if (skeleton.specialised_calls > 0) text << "  " << skeleton.specialised_calls << " in a kernel for their shape\n";
  if (skeleton.calls_in_place > 0) text << "  " << skeleton.calls_in_place << " in place, with no temporary\n";
  if (!skeleton.not_fused.empty()) text << "  not fused with the call before: " << skeleton.not_fused << '\n';
  const std::size_t elements =
      std::max<std::size_t>(skeleton.cpu.elements + skeleton.cuda.elements + skeleton.opencl.elements, 1);
  for (const Device kind : detail::all_kinds) {
    const DeviceReport& device = skeleton.on(kind);
    text << "  " << std::left << std::setw(7) << detail::name_of(kind) << std::right;
    if (device.tasks > 0 || device.left_out.empty())
      text << std::setw(7) << device.tasks << " tasks " << std::setw(14) << device.elements << " elements "
           << std::setw(7) << 100 * static_cast<double>(device.elements) / static_cast<double>(elements) << "% "
           << std::setw(10) << device.seconds * 1e3 << " ms";
    if (!device.left_out.empty()) text << "  left out: " << device.left_out;
    text << '\n';
  }
}

} // namespace

const SkeletonReport& Report::at(std::string_view name) const {
  const auto found = std::ranges::find(skeletons, name, &SkeletonReport::name);
  if (found == skeletons.end()) throw Error("no skeleton named \"" + std::string(name) + "\" has been called");
  return *found;
}

std::ostream& operator<<(std::ostream& stream, const Report& report) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2);
  for (const SkeletonReport& skeleton : report.skeletons) print_skeleton(text, skeleton);
  text << "In all, " << megabytes(report.bytes_to_devices) << " MB moved to devices and "
       << megabytes(report.bytes_to_host) << " MB to the host.\n";
  if (report.bytes_to_ranks > 0) text << megabytes(report.bytes_to_ranks) << " MB went to other ranks.\n";
  return stream << text.str();
}

void detail::print_report_if_asked() {
  if (variable("ASTERISM_REPORT") != "1") return;
  // In one piece, since all ranks print at once.
  std::ostringstream text;
  if (world().ranks > 1) text << "Rank " << world().rank << " of " << world().ranks << ":\n";
  text << report_so_far();
  std::cerr << text.str();
}

} // namespace asterism
