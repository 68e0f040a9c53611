// Where a call's index space may be cut, and cuts of several shapes.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace asterism::detail {

inline double real(std::size_t count) { return static_cast<double>(count); }

struct Workload {
  std::size_t elements = 0;
  std::size_t plane = 1;                                              // the elements under one index of the first axis
  bool whole_planes = false;                                          // whether cuts must fall between planes
  std::size_t halo_planes = 0;                                        // what a task reads on each side of its own
  std::size_t work_per_element = 1;                                   // a guess, for a function that has never run
  std::size_t longest_task = std::numeric_limits<std::size_t>::max(); // what fits a device's memory
  bool folds = false;
  bool two_passes = false;      // a scan, which reads its input twice once it is cut
  bool known_cheap = false;     // it calls no function of the user's
  bool shares_memory = false;   // its tasks write to the same containers, of which each team needs its own
  std::size_t merged_bytes = 0; // what a device then has to send

  [[nodiscard]] bool streams() const { return longest_task != std::numeric_limits<std::size_t>::max(); }
  // A scan must know its pieces beforehand, and so must a stencil that borrows its halos.
  [[nodiscard]] bool can_be_dealt() const {
    return elements > 1 && !two_passes && !shares_memory && (!streams() || halo_planes == 0);
  }
  bool operator==(const Workload&) const = default;
};

// Part k has the elements [cut[k], cut[k + 1]).
using Cut = std::vector<std::size_t>;

enum class Taper {
  None,
  ToTheEnd,   // so that the workers finish together
  ToBothEnds, // so that each end has a small part to try
};

// The distance between the places for cuts, of which there are at least `places` if the workload allows. It is a power
// of two in elements or planes, so that the cuts of different calls on one container coincide.
std::size_t cut_step(const Workload& workload, std::size_t places);

// Appends up to `parts` parts, none of them empty, from the cut's end to `last`.
void extend(Cut& cut, std::size_t last, std::size_t parts, std::size_t step, Taper taper);

// The same, with parts of that size or of the nearest that the workload allows.
void extend_evenly(Cut& cut, std::size_t last, std::size_t elements_per_part, const Workload& workload);

// The size of the pieces that CPUs fold one by one. It follows from the workload alone, and so does the rounding.
std::size_t fold_piece(const Workload& workload);

} // namespace asterism::detail
