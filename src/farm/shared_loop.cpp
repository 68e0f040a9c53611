#include "src/farm/shared_loop.hpp"

#include "schedulers/cores.hpp"
#include "schedulers/spin_lock.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/immortal.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

// Longer than the gap between a job's calls, and than the last piece of one.
constexpr std::chrono::microseconds patience{400};

// Whether it held in time.
bool spin_until(const auto& holds) {
  const auto deadline = Clock::now() + std::min(patience, longest_spin());
  while (!holds())
    if (Clock::now() >= deadline) return false;
  return true;
}

class Loop {
public:
  Loop(std::size_t count, const std::function<void(std::size_t)>& piece) : count_(count), piece_(&piece) {}

  [[nodiscard]] std::size_t pieces_left() const { return count_ - std::min<std::size_t>(next_, count_); }

  void take_pieces(bool (*must_leave)()) {
    std::size_t taken = 0;
    const auto began = Clock::now();
    for (std::size_t index = 0; !must_leave() && (index = next_++) < count_; ++taken) {
      if (pieces_left() > 2 && cores::may_be_free()) ask_for_a_helper();
      try {
        if (!has_failed_) (*piece_)(index);
      } catch (...) {
        if (!has_failed_.exchange(true)) exception_ = std::current_exception();
      }
    }
    if (taken == 0) return;
    ticks_ += (Clock::now() - began).count();
    if (ended_.fetch_add(taken) + taken == count_) ended_.notify_one();
  }

  double finish() {
    if (!spin_until([&] { return ended_ == count_; }))
      for (std::size_t seen = ended_; seen != count_; seen = ended_) ended_.wait(seen);
    if (exception_) std::rethrow_exception(std::exchange(exception_, {}));
    return std::chrono::duration<double>(Clock::duration(ticks_)).count();
  }

private:
  std::size_t count_;
  const std::function<void(std::size_t)>* piece_;
  std::atomic<std::size_t> next_ = 0, ended_ = 0;
  std::atomic<Clock::rep> ticks_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr exception_;
};

class OpenLoops {
public:
  void add(std::shared_ptr<Loop> loop) {
    const std::lock_guard guard(lock_);
    loops_.push_back(std::move(loop));
    ++added_;
  }

  void remove(const std::shared_ptr<Loop>& loop) {
    const std::lock_guard guard(lock_);
    std::erase(loops_, loop);
  }

  // Null if none has a piece left.
  std::shared_ptr<Loop> longest() {
    const std::lock_guard guard(lock_);
    const auto found = std::ranges::max_element(loops_, {}, &Loop::pieces_left);
    return found != loops_.end() && (*found)->pieces_left() > 0 ? *found : nullptr;
  }

  [[nodiscard]] std::size_t added() const { return added_; }

private:
  SpinLock lock_;
  std::vector<std::shared_ptr<Loop>> loops_;
  alignas(64) std::atomic<std::size_t> added_ = 0;
};

} // namespace

double run_shared(std::size_t count, const std::function<void(std::size_t)>& piece) {
  const auto loop = std::make_shared<Loop>(count, piece);
  immortal<OpenLoops>().add(loop);
  loop->take_pieces([] { return false; });
  immortal<OpenLoops>().remove(loop);
  return loop->finish();
}

void join_shared_loops(bool (*must_leave)()) {
  auto& open = immortal<OpenLoops>();
  while (!must_leave()) {
    const std::size_t seen = open.added();
    if (const std::shared_ptr<Loop> loop = open.longest()) loop->take_pieces(must_leave);
    else if (!spin_until([&] { return open.added() != seen || must_leave(); })) return;
  }
}

} // namespace asterism::detail
