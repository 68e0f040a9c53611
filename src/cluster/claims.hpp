// How a farm's job, which only its own rank knows of, gets at a container of all ranks: it leaves a claim, and the main
// threads carry that out together.
#pragma once

#include "src/cluster/spread.hpp"

#include <chrono>

namespace asterism::detail {

struct Access {
  std::uint64_t container; // its number
  ByteRange bytes;
  bool reads;
  bool writes;
};

using Claim = std::vector<Access>;

// Waits until this rank has, or is queued to get, what it reads, and alone has what it writes. Throws if no farm is
// running to bring that about.
Turn claim(Claim accesses);

// The main thread's side, for as long as it runs a farm.
class ClaimDesk {
public:
  explicit ClaimDesk(bool allows_writes);
  ClaimDesk(const ClaimDesk&) = delete;
  ClaimDesk& operator=(const ClaimDesk&) = delete;
  ~ClaimDesk();

  // Returns early at a new claim, or at ring().
  static void wait(std::chrono::microseconds longest);
  static void ring();

  // This rank's new claims. All ranks must then grant each, in the same order.
  static std::vector<Claim> take();
  static void grant(std::size_t rank, const Claim& accesses);

private:
  bool allowed_writes_;
};

} // namespace asterism::detail
