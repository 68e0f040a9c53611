// Jobs run on helper threads, which come and go as needed, since StarPU's workers must not wait. A job that calls a
// farm runs that farm's jobs itself too, so nesting needs no further thread.
#include "schedulers/cores.hpp"
#include "src/farm/job_sets.hpp"
#include "src/farm/shared_loop.hpp"
#include "src/lifetime.hpp"
#include "src/memory/storage.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/immortal.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/ledger.hpp"
#include "src/trace/recorder.hpp"

#include <algorithm>
#include <condition_variable>
#include <ranges>
#include <thread>

namespace asterism::detail {
namespace {

// Of one set. Guarded by the pool's mutex.
struct State {
  struct Entry {
    std::function<void()> job;
    std::exception_ptr exception{};
    bool has_ended = false;
  };

  [[nodiscard]] std::size_t startable() const {
    return is_stopped ? 0 : std::min(entries.size() - started, most_in_flight - running);
  }

  // The jobs that will keep the cores busy.
  [[nodiscard]] std::size_t foreseen() const {
    return running + (most_in_flight >= cores::count() && !is_stopped ? entries.size() - started : startable());
  }

  Origin origin;
  std::optional<Device> device;
  std::size_t most_in_flight;
  Account* account;
  std::deque<Entry> entries{};
  std::size_t started = 0; // of the entries
  std::size_t running = 0;
  bool is_closed = false;
  bool is_stopped = false;
  std::condition_variable job_ended{};
};

using Lock = std::unique_lock<std::mutex>;

constexpr std::size_t most_helpers_for_each_core = 8;
// Each that finds a job calls further ones.
constexpr std::size_t most_seeking_helpers = 3;
constexpr std::chrono::seconds helper_idle_time{1};

std::exception_ptr run_to_its_end(const State& set, const std::function<void()>& function) {
  const auto began = std::chrono::steady_clock::now();
  const trace::OwnTask traced(*set.account);
  Job job(set.origin, set.device);
  std::exception_ptr exception;
  try {
    function();
  } catch (...) {
    exception = std::current_exception();
  }
  Storage::hand_over_views(job);
  job.wait_for_calls();
  const std::exception_ptr of_a_call = take_failures_of(job.id);
  set.account->add_task(Device::Cpu, 1,
                        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  return exception ? exception : of_a_call;
}

constinit std::atomic<std::size_t> startable_jobs = 0;

// All but lock() and ask_for_a_helper() need the mutex.
class Pool {
public:
  Lock lock() { return Lock(mutex_); }

  void enter(State& set) { sets_.push_back(&set); }

  void leave(State& set) {
    std::erase(sets_, &set);
    note_change();
  }

  // Call it when jobs have come or gone.
  void note_change() {
    std::size_t startable = 0;
    std::size_t runnable = 0;
    std::size_t callers = 0;
    for (const State* set : sets_) {
      startable += set->startable();
      runnable += set->foreseen();
      callers += set->origin.job != nullptr ? 1 : 0;
    }
    runnable_jobs = runnable - std::min(runnable, callers);
    startable_jobs = startable;
    while (seeking_ < std::min(startable, most_seeking_helpers) && call_helper()) ++seeking_;
  }

  void ask_for_a_helper() {
    if (seeking_ >= most_seeking_helpers) return;
    const Lock lock(mutex_, std::try_to_lock);
    if (lock && call_helper()) ++seeking_;
  }

  [[nodiscard]] bool has_help_coming() const { return seeking_ > 0; }

  // The thread must have a core.
  void run_next(State& set, Lock& lock) {
    State::Entry& entry = set.entries[set.started++];
    ++set.running;
    note_change();
    lock.unlock();
    std::exception_ptr exception = run_to_its_end(set, entry.job);
    lock.lock();
    set.is_stopped |= exception != nullptr;
    entry.exception = std::move(exception);
    entry.has_ended = true;
    --set.running;
    if (set.entries.front().has_ended || set.running == 0 || !has_help_coming()) set.job_ended.notify_one();
  }

private:
  bool call_helper() {
    if (idle_ > 0) {
      --idle_;
      ++calls_for_help_;
      called_.notify_one();
      return true;
    }
    if (helpers_ >= most_helpers_for_each_core * cores::count()) return false;
    try {
      std::thread([this] { help(); }).detach();
    } catch (const std::system_error&) {
      return false; // the callers then run their jobs themselves
    }
    ++helpers_;
    return true;
  }

  // The innermost, so that few jobs are in flight.
  State* set_with_a_job() {
    const auto newest_first = std::views::reverse(sets_);
    const auto found = std::ranges::find_if(newest_first, [](const State* set) { return set->startable() > 0; });
    return found != newest_first.end() ? *found : nullptr;
  }

  void help() {
    while (true) {
      cores::take(cores::Claim::NewJob);
      Lock lock(mutex_);
      --seeking_;
      do {
        for (State* set = set_with_a_job(); set != nullptr; set = cores::is_wanted() ? nullptr : set_with_a_job())
          run_next(*set, lock);
        note_change();
        lock.unlock();
        join_shared_loops([] { return startable_jobs > 0 || runnable_jobs == 0 || cores::is_wanted(); });
        lock.lock();
      } while (startable_jobs > 0 && !cores::is_wanted());
      cores::give_back();
      ++idle_;
      note_change();
      if (!called_.wait_for(lock, helper_idle_time, [&] { return calls_for_help_ > 0; })) {
        --idle_;
        --helpers_;
        return;
      }
      --calls_for_help_;
    }
  }

  std::mutex mutex_;
  std::vector<State*> sets_;
  std::size_t helpers_ = 0;
  std::atomic<std::size_t> seeking_ = 0; // helpers on their way to a core and a job
  std::size_t idle_ = 0;
  std::size_t calls_for_help_ = 0;
  std::condition_variable called_;
};

Pool& pool() { return immortal<Pool>(); }

void wait_until(State& set, Lock& lock, const auto& holds) {
  if (holds()) return;
  lock.unlock();
  {
    const cores::Lent lent;
    Lock relocked = pool().lock();
    set.job_ended.wait(relocked, holds);
  }
  lock.lock();
}

std::size_t most_in_flight(const FarmOptions& options) {
  const Machine& machine = running_machine();
  const auto refuse_farm = [&](const std::string& why) { refuse("Farm", {options.name, {}, {}}, why); };
  if (options.device && machine.workers[*options.device].ids.empty())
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
      : state_(new State{here(), options.device, most_in_flight(options),
                         &account_named(options.name.empty() ? "Farm" : options.name)}) {
    constexpr const char* own_tasks = "the calls that its jobs make are listed under their own names";
    state_->account->add_call({{"", own_tasks, own_tasks}});
    const Lock lock = pool().lock();
    pool().enter(*state_);
    cores::begin_farm();
  }

  LocalJobs(const LocalJobs&) = delete;
  LocalJobs& operator=(const LocalJobs&) = delete;

  ~LocalJobs() override {
    Lock lock = pool().lock();
    state_->is_stopped = true;
    wait_until(*state_, lock, [&] { return state_->running == 0; });
    pool().leave(*state_);
    cores::end_farm();
  }

  void add(std::function<void()> job, std::function<Parcel()> /*pack*/) override {
    const Lock lock = pool().lock();
    state_->entries.push_back({std::move(job)});
    pool().note_change();
  }

  void close() override { state_->is_closed = true; }

  [[nodiscard]] bool is_full() const override {
    const Lock lock = pool().lock();
    return !state_->entries.empty() && (state_->is_stopped || state_->entries.size() >= state_->most_in_flight);
  }

  [[nodiscard]] bool oldest_has_ended() override {
    const Lock lock = pool().lock();
    return !state_->entries.empty() && state_->entries.front().has_ended;
  }

  std::optional<Parcel> finish_oldest() override {
    State& set = *state_;
    const bool has_core = cores::this_thread_has_one();
    Lock lock = pool().lock();
    const auto must_run_one = [&] { return set.startable() > 0 && !pool().has_help_coming(); };
    while (!set.entries.front().has_ended) {
      if (has_core && (must_run_one() || (set.is_closed && set.startable() > 0))) {
        pool().run_next(set, lock);
      } else if (must_run_one()) {
        lock.unlock();
        cores::take(cores::Claim::NewJob);
        lock.lock();
        if (set.startable() > 0) pool().run_next(set, lock);
        cores::give_back();
      } else {
        wait_until(set, lock, [&] { return set.entries.front().has_ended || must_run_one(); });
      }
    }
    const State::Entry oldest = std::move(set.entries.front());
    set.entries.pop_front();
    --set.started;
    pool().note_change();
    if (oldest.exception) std::rethrow_exception(oldest.exception);
    return std::nullopt;
  }

private:
  std::unique_ptr<State> state_;
};

} // namespace

void ask_for_a_helper() { pool().ask_for_a_helper(); }

std::unique_ptr<JobSet> make_local_job_set(const FarmOptions& options) { return std::make_unique<LocalJobs>(options); }

} // namespace asterism::detail
