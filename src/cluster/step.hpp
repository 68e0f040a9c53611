// A step is anything that all ranks do together. Each tells the next rank which step it is at, before it waits for
// anything of that step. Ranks that have gone different ways so end the job, rather than wait for each other.
#pragma once

#include "src/runtime/world.hpp"

#include <map>
#include <memory>
#include <string_view>

namespace asterism::detail {

class Fingerprint {
public:
  void add(std::uint64_t word) { value_ = ((value_ ^ value_ >> 29) + word + 1) * 0x9E3779B97F4A7C15; }
  [[nodiscard]] std::uint64_t value() const { return value_; }

private:
  std::uint64_t value_ = 0;
};

// It counts as a running call until its messages have ended.
class Step {
public:
  // Sends or receives the bytes, from any thread, and keeps `kept` until that is done.
  using Post = std::function<void(const std::shared_ptr<void>& kept)>;

  Step(std::string_view what, Fingerprint fingerprint);

  // Two ranks must prepare the messages between them in the same order.
  Post prepare(bool is_outward, std::size_t peer, std::span<std::byte> bytes);

private:
  std::shared_ptr<void> running_;
  std::uint64_t first_tag_;
  std::map<std::pair<bool, std::size_t>, std::uint64_t> tags_used_;
};

// Returns when all ranks have come to it, and none has a message under way.
void meet(const char* what);

} // namespace asterism::detail
