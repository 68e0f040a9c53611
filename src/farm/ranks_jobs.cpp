// A farm of several ranks. All add the same jobs. In rounds, their main threads tell each other of results and claims,
// from which each works out the same deal of further jobs.
#include "src/cluster/claims.hpp"
#include "src/cluster/jobs_in_flight.hpp"
#include "src/farm/job_sets.hpp"
#include "src/runtime/world.hpp"

#include <asterism/error.hpp>
#include <asterism/wait.hpp>

#include <deque>
#include <numeric>

namespace asterism::detail {
namespace {

using std::chrono::microseconds;

// How long a rank with running jobs lets the others wait for a round. It doubles while rounds bring no news.
constexpr microseconds shortest_patience{500};
constexpr microseconds longest_patience{16000};

using Results = std::vector<std::pair<std::size_t, Parcel>>; // by the jobs' numbers
using News = std::pair<Results, std::vector<Claim>>;

class RanksJobs final : public JobSet {
public:
  RanksJobs(const FarmOptions& options, JobsRun where)
      : where_(where), name_(where == JobsRun::OnFirstRank ? "once()" : "a farm"), loads_(met_world().ranks),
        claim_server_(where != JobsRun::OnEveryRank), local_(make_local_job_set(options)) {
    const std::size_t cores = std::reduce(world().cores.begin(), world().cores.end());
    most_in_flight_ =
        options.in_flight ? static_cast<std::size_t>(*options.in_flight) : default_jobs_for_each_core * cores;
  }
  RanksJobs(const RanksJobs&) = delete;
  RanksJobs& operator=(const RanksJobs&) = delete;

  // A rank that alone has met an exception is found out by the name.
  ~RanksJobs() override {
    name_ = "an exception in a farm's caller";
    finish_dealt_jobs();
  }

  void add(std::function<void()> job, std::function<Parcel()> pack) override {
    entries_.push_back({std::move(job), where_ == JobsRun::OnEveryRank ? nullptr : std::move(pack)});
  }

  void close() override { is_closed_ = true; }

  [[nodiscard]] bool is_full() const override { return entries_.size() >= most_in_flight_; }

  [[nodiscard]] bool oldest_has_ended() override {
    if (entries_.empty()) return false;
    if (!has_result()) go_on(microseconds(0));
    return has_result();
  }

  std::optional<Parcel> finish_oldest() override {
    while (!has_result()) go_on(patience_);
    Entry oldest = std::move(entries_.front());
    entries_.pop_front();
    ++finished_;
    return oldest.pack ? std::optional(std::move(oldest.result)) : std::nullopt;
  }

private:
  struct Entry {
    std::function<void()> job;
    std::function<Parcel()> pack;
    std::size_t runners = 0;
    Parcel result{};
  };

  [[nodiscard]] bool has_result() const { return dealt_ > finished_ && entries_.front().runners == 0; }

  void go_on(microseconds patience) {
    for (; dealt_ < finished_ + entries_.size() && deal_next(); ++dealt_) in_flight_.note_new_jobs();
    JobsInFlight::hold_round([&] { hold_round(patience); });
  }

  void finish_dealt_jobs() {
    while (std::ranges::max(loads_) > 0) JobsInFlight::hold_round([this] { hold_round(patience_); });
  }

  // Many short jobs are dealt well ahead, so that no rank runs out between rounds.
  bool deal_next() {
    if (where_ != JobsRun::OnAnyRank) {
      for (std::size_t rank = 0; rank < (where_ == JobsRun::OnEveryRank ? loads_.size() : 1); ++rank) deal_to(rank);
      return true;
    }
    const std::vector<std::size_t>& cores = world().cores;
    std::size_t idlest = 0;
    for (std::size_t rank = 1; rank < loads_.size(); ++rank)
      if (loads_[rank] * cores[idlest] < loads_[idlest] * cores[rank]) idlest = rank;
    const std::size_t ahead = is_closed_ ? (finished_ + entries_.size() - dealt_) / (8 * loads_.size()) : 0;
    if (loads_[idlest] >= std::max(default_jobs_for_each_core * cores[idlest], ahead)) return false;
    deal_to(idlest);
    return true;
  }

  void deal_to(std::size_t rank) {
    Entry& entry = entries_[dealt_ - finished_];
    ++entry.runners;
    ++loads_[rank];
    if (rank == world().rank)
      local_->add([this, number = dealt_, job = entry.job, pack = entry.pack] { run(number, job, pack); }, {});
  }

  void run(std::size_t number, const std::function<void()>& job, const std::function<Parcel()>& pack) {
    try {
      job();
      wait();
      Parcel result = pack ? pack() : Parcel();
      const std::lock_guard lock(mutex_);
      results_.emplace_back(number, std::move(result));
    } catch (...) {
      end_job(std::current_exception());
    }
    ClaimServer::wake();
  }

  void hold_round(microseconds patience) {
    if (loads_[world().rank] > 0) ClaimServer::wait(patience);
    while (local_->oldest_has_ended()) local_->finish_oldest();
    std::unique_lock lock(mutex_);
    News own{std::exchange(results_, {}), {}};
    lock.unlock();
    own.second = ClaimServer::take();
    patience_ = std::min(2 * patience_, longest_patience);
    std::size_t rank = 0;
    for (const Parcel& parcel : parcels_of_ranks(name_, packed(own))) take_news(rank++, unpacked<News>(parcel));
  }

  void take_news(std::size_t rank, News news) {
    auto& [results, claims] = news;
    if (!results.empty() || !claims.empty()) patience_ = shortest_patience;
    for (const Claim& accesses : claims) ClaimServer::grant(rank, accesses);
    for (auto& [number, result] : results) {
      Entry& entry = entries_.at(number - finished_);
      entry.result = std::move(result);
      --entry.runners;
      --loads_[rank];
    }
  }

  JobsRun where_;
  const char* name_;
  std::size_t most_in_flight_;
  std::deque<Entry> entries_; // from the oldest that is not finished
  std::size_t finished_ = 0;
  std::size_t dealt_ = 0;
  std::vector<std::size_t> loads_; // the jobs that each rank has been dealt and has not reported
  bool is_closed_ = false;
  microseconds patience_ = shortest_patience;
  std::mutex mutex_;
  Results results_; // of this rank's jobs, until the next round
  JobsInFlight in_flight_{[this] { finish_dealt_jobs(); }};
  ClaimServer claim_server_;
  std::unique_ptr<JobSet> local_; // it goes first, since its jobs use the rest
};

} // namespace

std::unique_ptr<JobSet> make_job_set(const FarmOptions& options, JobsRun where) {
  if (!is_collective()) return make_local_job_set(options);
  if (where != JobsRun::OnEveryRank && Storage::this_thread_writes_a_spread_one())
    throw Error("a write view is open, but what a job of a farm or once() writes to it would stay on that job's rank. "
                "Close it first, and let the job open its own");
  return std::make_unique<RanksJobs>(options, where);
}

} // namespace asterism::detail
