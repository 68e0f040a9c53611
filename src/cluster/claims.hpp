// How a farm's job, which only its own rank knows of, gets at a container of all ranks: it leaves a claim, and the main
// threads carry that out together.
#pragma once

#include "src/cluster/spread.hpp"

#include <chrono>
#include <condition_variable>

namespace asterism::detail {

struct Access {
  std::uint64_t container; // its number
  ByteRange bytes;
  bool reads;
  bool writes;
};

using Claim = std::vector<Access>;

// Guarded by the turn. Claims are granted in the order in which they came, so counts tell whose turn it is.
struct ClaimQueue {
  std::condition_variable changed;
  std::vector<Claim> waiting;
  std::uint64_t made = 0;
  std::uint64_t granted = 0;
  std::uint64_t taken_up = 0;
  int open = 0;
  bool allows_writes = false;
  bool is_woken = false;
};

ClaimQueue& claim_queue();

// Waits until this rank has, or is queued to get, what it reads, and alone has what it writes. Throws if no farm is
// running to bring that about.
Turn claim(Claim accesses);

// The main thread's side, for as long as it runs a farm.
class ClaimServer {
public:
  explicit ClaimServer(bool allows_writes);
  ClaimServer(const ClaimServer&) = delete;
  ClaimServer& operator=(const ClaimServer&) = delete;
  ~ClaimServer();

  // Returns early at a new claim, or at wake().
  static void wait(std::chrono::microseconds longest);
  static void wake();

  // This rank's new claims. All ranks must then grant each, in the same order.
  static std::vector<Claim> take();
  static void grant(std::size_t rank, const Claim& accesses);

private:
  bool allowed_writes_;
};

} // namespace asterism::detail
