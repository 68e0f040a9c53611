#include "schedulers/policy.hpp"

#include "schedulers/cores.hpp"
#include "schedulers/spin_lock.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace asterism::detail::policy {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// An idle worker has this long to take its own task, whose data may still be in its cache.
constexpr auto first_refusal = 20us;
constexpr auto idle_time_before_sleep = 2ms;
// Any longer would take time from the jobs on its core.
constexpr auto idle_time_in_a_farm = 50us;
// Under StarPU's policies nothing wakes a worker.
constexpr auto nap_beside_the_program = 500us;
constexpr auto long_search = 5us;
constexpr auto pause_after_a_long_search = 100us;
// A sleeping worker must still see StarPU pause or stop.
constexpr auto longest_sleep = 10ms;

// A routed task's sched_data points at one of these.
constinit std::array routes{Prefetch::Never, Prefetch::IfRoomy, Prefetch::Always};

const Prefetch* route_of(const starpu_task& task) {
  const auto* found = std::ranges::find_if(routes, [&](const Prefetch& route) { return &route == task.sched_data; });
  return found != routes.end() ? found : nullptr;
}

bool is_streamed(const starpu_task& task) { return route_of(task) != nullptr && *route_of(task) == Prefetch::Always; }

class alignas(64) Queue {
public:
  void push(starpu_task* task) {
    const std::lock_guard lock(mutex_);
    const auto outranks = [](const starpu_task* a, const starpu_task* b) { return a->priority > b->priority; };
    tasks_.insert(std::ranges::upper_bound(tasks_, task, outranks), task);
    starpu_push_task_end(task);
    if (tasks_.size() == 1) filled_at_ = Clock::now();
    size_ = tasks_.size();
  }

  starpu_task* pop_for(unsigned worker) {
    if (empty()) return nullptr;
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(tasks_, [&](starpu_task* task) {
      unsigned implementation = 0;
      if (starpu_worker_can_execute_task_first_impl(worker, task, &implementation) == 0) return false;
      starpu_task_set_implementation(task, implementation);
      return true;
    });
    if (found == tasks_.end()) return nullptr;
    starpu_task* const task = *found;
    tasks_.erase(found);
    size_ = tasks_.size();
    return task;
  }

  starpu_task* front() {
    const std::lock_guard lock(mutex_);
    return tasks_.empty() ? nullptr : tasks_.front();
  }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Clock::time_point filled_at() const { return filled_at_; }

private:
  SpinLock mutex_;
  std::deque<starpu_task*> tasks_;
  std::atomic<std::size_t> size_ = 0;
  std::atomic<Clock::time_point> filled_at_;
};

constexpr starpu_tag_t no_call = UINT64_MAX;

struct Worker {
  Queue queue;
  std::atomic<starpu_tag_t> fetching_for = no_call; // a device, from taking a task until it starts
  std::atomic<bool> is_looking = false;             // for a task, rather than running one or sleeping
  std::atomic<int> bound_tasks = 0;                 // that StarPU keeps for it, or is about to
  bool has_task = false;
  cores::Seat seat;
  Clock::time_point idle_since = Clock::now();
};

bool is_roomy(unsigned worker) {
  const unsigned node = starpu_worker_get_memory_node(worker);
  const starpu_ssize_t total = starpu_memory_get_total(node);
  return total <= 0 || starpu_memory_get_available(node) >= total / 4 * 3;
}

// The tasks of one call share their slabs. Another call's could take the room that the task being fetched needs.
void prefetch(starpu_task* task, unsigned id, const Worker& worker) {
  if (task == nullptr || task->prefetched != 0 || starpu_get_prefetch_flag() == 0) return;
  const Prefetch wish = *route_of(*task);
  const starpu_tag_t fetching_for = worker.fetching_for;
  const bool competes = fetching_for != no_call && fetching_for != task->tag_id;
  if (wish == Prefetch::Always || (wish == Prefetch::IfRoomy && !competes && is_roomy(id)))
    starpu_prefetch_task_input_for(task, id);
}

class Scheduler {
public:
  Scheduler() : workers_(starpu_worker_get_count()) {
    for (unsigned id = 0; id < workers_.size(); ++id)
      if (is_cpu(id)) cpus_.push_back(id);
  }

  void push(starpu_task* task) {
    const bool is_routed = route_of(*task) != nullptr;
    const unsigned id = task->workerid;
    Queue& queue = is_routed ? workers_[id].queue : task->where == STARPU_CPU ? for_any_cpu_ : for_anyone_;
    const bool is_for_device = is_routed && !is_cpu(id);
    if (is_for_device && queue.empty()) prefetch(task, id, workers_[id]);
    if (is_routed && !is_for_device) ++queued_for_cpus_;
    queue.push(task);
    if (!is_for_device && cores::may_be_free()) wake_cpus();
  }

  starpu_task* pop(unsigned id) {
    if (is_cpu(id)) return pop_for_cpu(id);
    const bool has_work = !workers_[id].queue.empty() || !for_anyone_.empty();
    // Tasks for anyone rearrange tiles, among other things, and planned tasks wait for that.
    starpu_task* const task = !has_work ? nullptr : take_in_turn(id, [&] {
      starpu_task* const first = for_anyone_.pop_for(id);
      return first != nullptr ? first : pop_routed(id);
    });
    // With a worker on every core, the program's thread may have been woken on this one.
    if (task == nullptr && (has_work || sleepers_ < cpus_.size())) std::this_thread::yield();
    return task;
  }

  starpu_task* pop_routed(unsigned id) { return workers_[id].queue.pop_for(id); }

  // StarPU evicts no copy of a tile that a task is about to write elsewhere. Two crowded devices could so each keep the
  // other from making room, unless they fetch in turn.
  starpu_task* take_in_turn(unsigned id, const auto& take) {
    const bool needs_turn = workers_.size() - cpus_.size() > 1 && !is_roomy(id);
    if (needs_turn && turn_is_taken_.exchange(true)) return nullptr;
    starpu_task* const task = take();
    if (needs_turn && task != nullptr && !is_streamed(*task)) fetching_in_turn_ = task;
    else if (needs_turn) turn_is_taken_ = false;
    if (task == nullptr) return nullptr;
    workers_[id].fetching_for = task->tag_id;
    if (!workers_[id].queue.empty()) prefetch(workers_[id].queue.front(), id, workers_[id]);
    return task;
  }

  void note_start(starpu_task* task) {
    if (const int id = starpu_worker_get_id(); id >= 0) {
      Worker& own = workers_[static_cast<unsigned>(id)];
      own.fetching_for = no_call;
      if (task->execute_on_a_specific_worker != 0 && own.bound_tasks > 0) --own.bound_tasks;
    }
    if (fetching_in_turn_ != task) return;
    fetching_in_turn_ = nullptr;
    turn_is_taken_ = false;
  }

  void note_bound_task(unsigned id) {
    if (!is_cpu(id)) return;
    ++workers_[id].bound_tasks;
    wake_cpus();
  }

  void wake_cpus() {
    if (sleepers_ == 0) return;
    {
      const std::lock_guard lock(sleep_mutex_);
      ++wake_ups_;
      sleepers_ = 0;
    }
    woken_.notify_all();
  }

  [[nodiscard]] bool cpus_are_idle() const { return queued_for_cpus_ == 0 && cores::seats_are_empty(); }
  [[nodiscard]] bool has_tasks_for_cpus() const {
    return !cpus_.empty() && (queued_for_cpus_ > 0 || !for_any_cpu_.empty() || !for_anyone_.empty());
  }

private:
  static bool is_cpu(unsigned id) { return starpu_worker_get_type(static_cast<int>(id)) == STARPU_CPU_WORKER; }

  starpu_task* pop_for_cpu(unsigned id) {
    Worker& own = workers_[id];
    const bool has_work = has_tasks_for_cpus();
    const bool may_work = has_work && own.seat.take();
    starpu_task* task = may_work ? for_any_cpu_.pop_for(id) : nullptr;
    if (may_work && task == nullptr) task = for_anyone_.pop_for(id);
    if (may_work && task == nullptr && queued_for_cpus_ > 0) task = take_planned(id);
    if (own.has_task != (task != nullptr)) {
      own.has_task = task != nullptr;
      own.idle_since = Clock::now();
    }
    if (own.is_looking == own.has_task) own.is_looking = !own.has_task;
    if (task != nullptr) {
      cores::note_task_taken();
      return task;
    }
    own.seat.leave();
    const bool lacks_core = has_work && !may_work;
    if (lacks_core || cores::is_on_core_of_the_program() ||
        Clock::now() - own.idle_since > (cores::are_rationed() ? idle_time_in_a_farm : idle_time_before_sleep))
      sleep(own);
    else std::this_thread::yield();
    return nullptr;
  }

  starpu_task* take_planned(unsigned id) {
    starpu_task* task = workers_[id].queue.pop_for(id);
    for (std::size_t step = 1; task == nullptr && step <= cpus_.size(); ++step) {
      Worker& other = workers_[cpus_[(id + step) % cpus_.size()]];
      if (!other.queue.empty() && (!other.is_looking || Clock::now() - other.queue.filled_at() > first_refusal))
        task = other.queue.pop_for(id);
    }
    if (task != nullptr) --queued_for_cpus_;
    return task;
  }

  void sleep(Worker& own) {
    own.is_looking = false;
    starpu_worker_relax_on();
    {
      std::unique_lock lock(sleep_mutex_);
      const std::uint64_t before = wake_ups_;
      ++sleepers_;
      if (own.bound_tasks == 0 && (!has_tasks_for_cpus() || !cores::may_be_free()))
        woken_.wait_for(lock, longest_sleep, [&] { return wake_ups_ != before; });
      if (wake_ups_ == before) --sleepers_;
      else own.idle_since = Clock::now();
    }
    starpu_worker_relax_off();
  }

  std::vector<Worker> workers_;
  std::vector<unsigned> cpus_;
  Queue for_any_cpu_;
  Queue for_anyone_;
  alignas(64) std::atomic<int> queued_for_cpus_ = 0;

  alignas(64) std::atomic<std::size_t> sleepers_ = 0;
  std::atomic<bool> turn_is_taken_ = false;
  std::atomic<starpu_task*> fetching_in_turn_ = nullptr;
  std::mutex sleep_mutex_;
  std::condition_variable woken_;
  std::uint64_t wake_ups_ = 0;
};

constinit std::atomic<Scheduler*> running_scheduler = nullptr;

// Under one of StarPU's policies, this has the tasks that are routed to devices.
constinit std::atomic<Scheduler*> device_scheduler = nullptr;

Scheduler& scheduler() { return *running_scheduler; }

// None is ever destroyed, since a farm's helper may still be looking at it when StarPU stops.
Scheduler* new_scheduler() {
  static auto* const all = new std::deque<Scheduler>;
  return &all->emplace_back();
}

starpu_sched_policy make_definition() {
  starpu_sched_policy made{};
  made.policy_name = "asterism";
  made.policy_description = "follows Asterism's planner";
  made.init_sched = [](unsigned /*context*/) { running_scheduler = new_scheduler(); };
  made.deinit_sched = [](unsigned /*context*/) { running_scheduler = nullptr; };
  made.push_task = [](starpu_task* task) {
    scheduler().push(task);
    return 0;
  };
  made.pop_task = [](unsigned /*context*/) { return scheduler().pop(starpu_worker_get_id_check()); };
  // A task bound to one worker does not pass through push_task.
  made.push_task_notify = [](starpu_task* /*task*/, int worker, int /*perf_worker*/, unsigned /*context*/) {
    scheduler().note_bound_task(static_cast<unsigned>(worker));
  };
  made.pre_exec_hook = [](starpu_task* task, unsigned /*context*/) { scheduler().note_start(task); };
  made.prefetches = 1;
  made.worker_type = STARPU_WORKER_LIST;
  return made;
}

// The one of StarPU's policies that is in use.
constinit starpu_sched_policy wrapped{};

starpu_task* pop_or_give_way(unsigned context) {
  static thread_local cores::Seat seat;
  const unsigned id = starpu_worker_get_id_check();
  const bool is_cpu = starpu_worker_get_type(static_cast<int>(id)) == STARPU_CPU_WORKER;
  const bool needs_seat = is_cpu && cores::are_rationed();
  const Clock::time_point began = Clock::now();
  const auto pop = [&] {
    return wrapped.pop_task != nullptr && (!needs_seat || seat.take()) ? wrapped.pop_task(context) : nullptr;
  };
  Scheduler& devices = *device_scheduler;
  starpu_task* const task = is_cpu ? pop() : devices.take_in_turn(id, [&] {
    starpu_task* const routed = devices.pop_routed(id);
    return routed != nullptr ? routed : pop();
  });
  if (task != nullptr) return task;
  seat.leave();
  starpu_worker_relax_on();
  // It has searched a long queue for a task that it can run. Doing so back to back would lock the queue's owner out.
  if (is_cpu && Clock::now() - began > long_search) std::this_thread::sleep_for(pause_after_a_long_search);
  else if (needs_seat) std::this_thread::sleep_for(2 * idle_time_in_a_farm);
  else if (is_cpu && cores::is_on_core_of_the_program()) std::this_thread::sleep_for(nap_beside_the_program);
  else std::this_thread::yield();
  starpu_worker_relax_off();
  return task;
}

} // namespace

starpu_sched_policy* definition() {
  static starpu_sched_policy policy = make_definition();
  return &policy;
}

starpu_sched_policy* yielding(const starpu_sched_policy& original) {
  static starpu_sched_policy changed;
  changed = wrapped = original;
  changed.init_sched = [](unsigned context) {
    if (wrapped.init_sched != nullptr) wrapped.init_sched(context);
    device_scheduler = new_scheduler();
  };
  changed.deinit_sched = [](unsigned context) {
    device_scheduler = nullptr;
    if (wrapped.deinit_sched != nullptr) wrapped.deinit_sched(context);
  };
  changed.push_task = [](starpu_task* task) {
    if (route_of(*task) == nullptr) return wrapped.push_task(task);
    device_scheduler.load()->push(task);
    return 0;
  };
  changed.pre_exec_hook = [](starpu_task* task, unsigned context) {
    device_scheduler.load()->note_start(task);
    if (wrapped.pre_exec_hook != nullptr && route_of(*task) == nullptr) wrapped.pre_exec_hook(task, context);
  };
  changed.post_exec_hook = [](starpu_task* task, unsigned context) {
    if (wrapped.post_exec_hook != nullptr && route_of(*task) == nullptr) wrapped.post_exec_hook(task, context);
  };
  changed.pop_task = pop_or_give_way;
  return &changed;
}

bool is_active() { return running_scheduler != nullptr; }

bool routes_to_devices() { return is_active() || device_scheduler != nullptr; }

void route(starpu_task& task, int worker, Prefetch prefetch) {
  task.workerid = static_cast<unsigned>(worker);
  task.sched_data = &routes[static_cast<std::size_t>(prefetch)];
}

bool has_tasks_for_cpus() {
  const Scheduler* const running = running_scheduler;
  return running != nullptr && running->has_tasks_for_cpus();
}

void wake_cpus() {
  if (Scheduler* const running = running_scheduler) running->wake_cpus();
}

bool cpus_are_idle() {
  const Scheduler* const running = running_scheduler;
  return running != nullptr && running->cpus_are_idle();
}

} // namespace asterism::detail::policy
