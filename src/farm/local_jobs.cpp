// A set of jobs that run on this rank.
#include "src/farm/helper_pool.hpp"
#include "src/farm/job_sets.hpp"
#include "src/running.hpp"

namespace asterism::detail {
namespace {

void wait_until(JobQueue& set, HelperPool::Lock& lock, const auto& holds) {
  if (holds()) return;
  lock.unlock();
  {
    const cores::Lent lent;
    auto relocked = helper_pool().lock();
    set.job_ended.wait(relocked, holds);
  }
  lock.lock();
}

std::size_t most_in_flight(const FarmOptions& options) {
  const Machine& machine = running_machine();
  const auto refuse_farm = [&](const std::string& why) { refuse("Farm", {options.name, {}, {}}, why); };
  if (options.device && machine.workers[machine.kind_for(*options.device)].ids.empty())
    refuse_farm(std::string("there is no ") + name_of(*options.device) +
                " worker: " + machine.workers[*options.device].why_none);
  if (!options.in_flight) return default_jobs_for_each_core * cores::count();
  if (*options.in_flight < 1)
    refuse_farm(".in_flight() is " + std::to_string(*options.in_flight) + ", but must be at least 1");
  return static_cast<std::size_t>(*options.in_flight);
}

class LocalJobs final : public JobSet {
public:
  explicit LocalJobs(const FarmOptions& options)
      : queue_(new JobQueue{here(), options.device, most_in_flight(options),
                            &account_named(options.name.empty() ? "Farm" : options.name)}) {
    constexpr const char* own_tasks = "the calls that its jobs make are listed under their own names";
    queue_->account->add_call({{"", own_tasks, own_tasks}});
    const auto lock = helper_pool().lock();
    helper_pool().enter(*queue_);
    cores::begin_farm();
  }

  LocalJobs(const LocalJobs&) = delete;
  LocalJobs& operator=(const LocalJobs&) = delete;

  ~LocalJobs() override {
    auto lock = helper_pool().lock();
    queue_->is_stopped = true;
    wait_until(*queue_, lock, [&] { return queue_->running == 0; });
    helper_pool().leave(*queue_);
    cores::end_farm();
  }

  void add(std::function<void()> job, std::function<Parcel()> /*pack*/) override {
    const auto lock = helper_pool().lock();
    queue_->entries.push_back({std::move(job)});
    helper_pool().note_change();
  }

  void close() override { queue_->is_closed = true; }

  [[nodiscard]] bool is_full() const override {
    const auto lock = helper_pool().lock();
    return !queue_->entries.empty() && (queue_->is_stopped || queue_->entries.size() >= queue_->most_in_flight);
  }

  [[nodiscard]] bool oldest_has_ended() override {
    const auto lock = helper_pool().lock();
    return !queue_->entries.empty() && queue_->entries.front().has_ended;
  }

  std::optional<Parcel> finish_oldest() override {
    JobQueue& set = *queue_;
    const bool has_core = cores::this_thread_has_one();
    auto lock = helper_pool().lock();
    const auto must_run_one = [&] { return set.startable() > 0 && !helper_pool().has_help_coming(); };
    while (!set.entries.front().has_ended) {
      if (has_core && (must_run_one() || (set.is_closed && set.startable() > 0))) {
        helper_pool().run_next(set, lock);
      } else if (must_run_one()) {
        lock.unlock();
        cores::take(cores::Claim::NewJob);
        lock.lock();
        if (set.startable() > 0) helper_pool().run_next(set, lock);
        cores::give_back();
      } else {
        wait_until(set, lock, [&] { return set.entries.front().has_ended || must_run_one(); });
      }
    }
    const JobQueue::Entry oldest = std::move(set.entries.front());
    set.entries.pop_front();
    --set.started;
    helper_pool().note_change();
    if (oldest.exception) std::rethrow_exception(oldest.exception);
    return std::nullopt;
  }

private:
  std::unique_ptr<JobQueue> queue_;
};

} // namespace

std::unique_ptr<JobSet> make_local_job_set(const FarmOptions& options) { return std::make_unique<LocalJobs>(options); }

} // namespace asterism::detail
