#include "src/cluster/notices.hpp"

#include "src/runtime/ledger.hpp"
#include "src/runtime/world.hpp"

#include <algorithm>
#include <utility>

namespace asterism::detail {
namespace {

// A bundle takes some 0.3 ms from a worker's core, since StarPU-MPI's thread polls until the next rank has taken it.
constexpr std::chrono::milliseconds tick{200};

std::size_t rank_before() { return (world().rank + world().ranks - 1) % world().ranks; }

} // namespace

void Notices::start() {
  timer_ = std::thread([this] {
    std::unique_lock lock(mutex_);
    for (std::size_t a_tick_ago = 0; !stop_asked_.wait_for(lock, tick, [this] { return is_stopping_; });) {
      due_ = std::max(due_, std::exchange(a_tick_ago, added_));
      communicate(lock);
    }
  });
}

void Notices::stop() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  stop_asked_.notify_one();
  timer_.join();
  send();
  wait_until_confirmed();
}

void Notices::add(std::uint64_t history, std::string_view what) {
  count_sent(sizeof(Notice));
  std::unique_lock lock(mutex_);
  if (!unsent_) unsent_ = std::make_shared<Bundle>();
  Notice& notice = unsent_->notices[unsent_->count++];
  ++added_;
  notice.history = history;
  what.copy(notice.what.data(), notice.what.size() - 1);
  if (unsent_->count == unsent_->notices.size()) communicate(lock);
}

void Notices::send() {
  std::unique_lock lock(mutex_);
  due_ = added_;
  communicate(lock);
}

void Notices::wait_until_confirmed() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return confirmed_ >= due_ && sends_under_way_ == 0; });
}

// An open receive keeps StarPU-MPI's thread polling, on a worker's core. So a rank listens only for bundles that should
// have come by now. A bundle's tag is its number.
void Notices::communicate(std::unique_lock<std::mutex>& lock) {
  const std::shared_ptr<Bundle> outgoing = std::exchange(unsent_, nullptr);
  if (outgoing) {
    std::copy_n(outgoing->notices.begin(), outgoing->count, std::back_inserter(unconfirmed_));
    ++bundles_sent_;
    ++sends_under_way_;
  }
  compare();
  const bool listens = confirmed_ < due_ && !std::exchange(is_listening_, true);
  if (listens) ++bundles_awaited_;
  const std::int64_t outgoing_tag = bundles_sent_;
  const std::int64_t incoming_tag = bundles_awaited_;
  lock.unlock();
  const auto bytes_of = [](Bundle& bundle) { return std::as_writable_bytes(std::span(&bundle, 1)); };
  if (outgoing)
    world().transport->send({bytes_of(*outgoing), (world().rank + 1) % world().ranks, outgoing_tag, [this, outgoing] {
                               const std::lock_guard guard(mutex_);
                               --sends_under_way_;
                               changed_.notify_all();
                             }});
  if (listens) {
    const auto incoming = std::make_shared<Bundle>();
    world().transport->receive({bytes_of(*incoming), rank_before(), incoming_tag, [this, incoming] {
                                  std::unique_lock guard(mutex_);
                                  std::copy_n(incoming->notices.begin(), incoming->count, std::back_inserter(heard_));
                                  is_listening_ = false;
                                  compare();
                                  changed_.notify_all();
                                  if (confirmed_ < due_) communicate(guard);
                                }});
  }
  lock.lock();
}

void Notices::compare() {
  for (; !unconfirmed_.empty() && !heard_.empty(); unconfirmed_.pop_front(), heard_.pop_front(), ++confirmed_) {
    const Notice& own = unconfirmed_.front();
    const Notice& other = heard_.front();
    if (own.history == other.history) continue;
    end_job(std::string("it has come to ") + own.what.data() + ", where rank " + std::to_string(rank_before()) +
            " has come to " + (own.what == other.what ? "one with other containers or sizes" : other.what.data()) +
            ". All ranks must make the same containers, calls and views, in the same order");
  }
}

} // namespace asterism::detail
