// Each rank tells the next which steps it has taken. Ranks that have gone different ways so end the job, rather than
// wait for each other. Notices go many at a time, so that a step needs no message of its own.
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>

namespace asterism::detail {

class Notices {
public:
  // Between these two, no notice stays unsent for long.
  void start();
  void stop();

  // `history` stands for all steps up to this one.
  void add(std::uint64_t history, std::string_view what);
  void send();
  // Returns when all that have been sent have left, and the rank before this one has taken the same steps.
  void wait_until_confirmed();

private:
  struct Notice {
    std::uint64_t history = 0;
    std::array<char, 56> what{};
  };
  // It is small enough for MPI to send without waiting for the receiver.
  struct Bundle {
    std::size_t count = 0;
    std::array<Notice, 60> notices{};
  };

  void communicate(std::unique_lock<std::mutex>& lock);
  void compare();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable stop_asked_;
  std::thread timer_;
  bool is_stopping_ = false;
  std::shared_ptr<Bundle> unsent_;
  std::deque<Notice> unconfirmed_; // of those that have been sent
  std::deque<Notice> heard_;
  // These count steps. A rank listens only until those that are due have been confirmed.
  std::size_t added_ = 0;
  std::size_t due_ = 0;
  std::size_t confirmed_ = 0;
  std::int64_t bundles_sent_ = 0;
  std::int64_t bundles_awaited_ = 0;
  std::size_t sends_under_way_ = 0;
  bool is_listening_ = false;
};

Notices& notices();

} // namespace asterism::detail
