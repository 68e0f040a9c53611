// What the headers need in order to work on several ranks.
#pragma once

#include <asterism/detail/packing.hpp>

namespace asterism::detail {

// Whether all ranks make this thread's calls together. They do on the main thread, outside any job, if there are
// several.
bool is_collective();
// Those that share this thread's calls: all, or 1.
std::size_t sharing_ranks();

// Whether the ranks have made an async() call since their latest wait. It may be waiting for the program to go on.
bool ranks_have_async_calls();

// Whether a container of all ranks is here used by one alone.
bool is_borrowed_from_ranks(const std::shared_ptr<Storage>& storage);

// While one exists, this thread's calls and new containers are its rank's own. Of a container of all ranks, they may
// use the part that Stretches have given it.
class Alone {
public:
  Alone();
  Alone(const Alone&) = delete;
  Alone& operator=(const Alone&) = delete;
  ~Alone();
};

// Every rank's parcel, in order. `what` names the step if the ranks prove to be at different ones.
std::vector<Parcel> parcels_of_ranks(const char* what, const Parcel& own);

// Sends each rank its parcel, and gives the one that each has sent here.
std::vector<Parcel> parcels_from_ranks(const char* what, std::vector<Parcel> outgoing);

// From here on, each rank's own container stands for that of `rank`. They must be of one size.
void take_from_rank(const std::shared_ptr<Storage>& storage, std::size_t rank);

// The value of each rank that shares this thread's calls.
template <class T>
std::vector<T> values_of_ranks(const char* what, const T& own) {
  if (!is_collective()) return {own};
  std::vector<T> values;
  for (const Parcel& parcel : parcels_of_ranks(what, detail::packed(own))) values.push_back(unpacked<T>(parcel));
  return values;
}

// Some indices of a container's first axis.
struct OwnRows {
  std::size_t first, count;
};

// Those of the selection that start in this rank's part of its container.
OwnRows own_rows_of(const Selection& selection);

// As open_on_host(), with only own_rows_of() on each rank, or with the selection only on one. It points at the
// container's start.
std::shared_ptr<void> open_own_rows(const Selection& selection, HostAccess access);
std::shared_ptr<void> open_on_rank(const Selection& selection, std::size_t rank);

} // namespace asterism::detail
