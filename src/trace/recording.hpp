// What one rank did, for a trace. Times are seconds since the runtime started.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace asterism::detail::trace {

// A worker, or a thread that ran calls itself.
struct Lane {
  std::uint32_t memory = 0;
  std::size_t tasks = 0;
  double busy_seconds = 0;
  double free_from = 0;
};

struct Span {
  std::uint32_t lane, skeleton;
  double start, end;
};

// Between two memories of a rank.
struct Transfer {
  std::uint32_t from, to;
  std::size_t bytes;
  double start, end;
};

// One end of a message between ranks: the start of its sending, or its arrival.
struct MessageEnd {
  bool is_outward;
  std::size_t peer;
  std::int64_t tag;
  std::size_t bytes;
  double time;
};

// These also count what came too late to be kept.
struct Totals {
  double seconds = 0;
  std::size_t bytes_to_devices = 0;
  std::size_t bytes_to_host = 0;
  std::size_t bytes_to_ranks = 0;
  std::size_t events_left_out = 0;
};

struct Recording {
  // For sending it to another rank.
  auto members() { return std::tie(memories, skeletons, lane_names, lanes, spans, transfers, messages, totals); }

  std::vector<std::string> memories, skeletons, lane_names;
  std::vector<Lane> lanes;
  std::vector<Span> spans;
  std::vector<Transfer> transfers;
  std::vector<MessageEnd> messages;
  Totals totals;
};

} // namespace asterism::detail::trace
