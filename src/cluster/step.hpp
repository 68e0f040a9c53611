// A step is anything that all ranks do together. The tags of its messages follow from all steps so far, so ranks that
// have gone different ways exchange no data. Their Notices then end the job.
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

// One side of a message. Bytes that go out are only read.
struct Transfer {
  bool is_outward;
  std::size_t peer;
  std::span<std::byte> bytes;
};

class Step {
public:
  // Sends or receives the bytes, from any thread, and keeps `kept` until that is done.
  using Post = std::function<void(const std::shared_ptr<void>& kept)>;

  Step(std::string_view what, Fingerprint fingerprint);

  // Of all steps up to this one.
  [[nodiscard]] std::uint64_t history() const { return history_; }

  // From here on the step counts as a running call, until all that it has prepared has ended. It must not have the
  // submission mutex.
  void count_as_running();
  // Two ranks must prepare the messages between them in the same order.
  Post prepare(const Transfer& transfer);
  // One post for all of those.
  static Post together(std::vector<Post> posts);
  // Returns when all have ended. Those of a rank with itself are copied, the first outward one to the first inward one.
  void carry_out(std::span<const Transfer> transfers);

private:
  std::shared_ptr<void> running_;
  std::uint64_t history_;
  std::map<std::pair<bool, std::size_t>, std::uint64_t> tags_used_;
};

} // namespace asterism::detail
