#include "src/trace/recorder.hpp"

#include "src/runtime/world.hpp"

#include <algorithm>
#include <utility>

namespace asterism::detail::trace {
namespace {

// Of all ranks together. ViTE needs gigabytes for more.
constexpr std::size_t most_events = 2'000'000;

constinit std::atomic<bool> is_recording = false;
constinit thread_local OwnTask* innermost = nullptr;

void end_transfers(Recorder& recorder, const auto& has_ended) {
  std::erase_if(recorder.watched, [&](const Recorder::Watched& one) {
    Transfer& transfer = recorder.recording.transfers[one.transfer];
    if (!has_ended(one.handle, transfer)) return false;
    transfer.end = recorder.time_of(Clock::now());
    return true;
  });
  recorder.is_watching = !recorder.watched.empty();
}

void record(const auto& action) {
  if (!is_on()) return;
  auto& recorder = the_recorder();
  const std::lock_guard lock(recorder.lock);
  if (is_on()) action(recorder);
}

void add_span(const std::string& name, Clock::time_point start, Clock::time_point end, bool ends_the_task) {
  record([&](Recorder& recorder) {
    const std::uint32_t number = recorder.own_lane();
    Lane& lane = recorder.recording.lanes[number];
    // A device queues a kernel while the one before it still runs.
    const double from = std::max(recorder.time_of(start), lane.free_from);
    lane.free_from = std::max(recorder.time_of(end), from);
    lane.busy_seconds += lane.free_from - from;
    if (ends_the_task) ++lane.tasks;
    if (recorder.has_room())
      recorder.recording.spans.push_back({number, recorder.number_of(name), from, lane.free_from});
  });
}

// StarPU does not say when a copy ends. A device's worker calls this just after it has looked at its own.
unsigned watch_transfers(void* /*unused*/) {
  const int worker = starpu_worker_get_id();
  if (worker < 0 || starpu_worker_get_type(worker) == STARPU_CPU_WORKER || !the_recorder().is_watching) return 1;
  record([](Recorder& recorder) {
    end_transfers(recorder, [](starpu_data_handle_t handle, const Transfer& transfer) {
      int is_loading = 0;
      starpu_data_query_status2(handle, static_cast<int>(transfer.to), nullptr, nullptr, &is_loading, nullptr);
      return is_loading == 0;
    });
  });
  return 1;
}

} // namespace

double Recorder::time_of(Clock::time_point time) const {
  return std::max(std::chrono::duration<double>(time - origin).count(), 0.0);
}

bool Recorder::has_room() {
  const bool has = recording.spans.size() + recording.transfers.size() + recording.messages.size() < room;
  if (!has) ++recording.totals.events_left_out;
  return has;
}

std::uint32_t Recorder::add_lane(std::string name, unsigned memory) {
  recording.lane_names.push_back(std::move(name));
  recording.lanes.push_back({memory});
  return static_cast<std::uint32_t>(recording.lanes.size() - 1);
}

// The workers' lanes come first, by their numbers.
std::uint32_t Recorder::own_lane() {
  if (starpu_worker_get_id() >= 0) return static_cast<std::uint32_t>(starpu_worker_get_id());
  static thread_local const std::uint32_t lane =
      add_lane(on_main_thread() ? "Main thread" : "Thread " + std::to_string(++other_threads), host_node);
  return lane;
}

std::uint32_t Recorder::number_of(const std::string& name) {
  const auto [entry, is_new] = skeletons.try_emplace(name, recording.skeletons.size());
  if (is_new) recording.skeletons.push_back(name);
  return entry->second;
}

void begin(const Machine& machine, std::size_t ranks) {
  auto& recorder = the_recorder();
  recorder.recording.memories.assign(starpu_memory_nodes_get_count(), "Host memory");
  for (int worker = 0; worker < static_cast<int>(starpu_worker_get_count()); ++worker) {
    const Team& team = machine.team_of_worker(worker);
    const std::string name = name_of(team.kind) + (" " + std::to_string(starpu_worker_get_devid(worker)));
    recorder.add_lane(name, team.node);
    if (team.kind != Device::Cpu) recorder.recording.memories[team.node] = name + " memory";
  }
  recorder.room = most_events / ranks;
  recorder.origin = Clock::now();
  is_recording = true;
  recorder.hook = starpu_progression_hook_register(watch_transfers, nullptr);
}

bool is_on() { return is_recording.load(std::memory_order_acquire); }

Recording end() {
  const Report report = report_so_far();
  Recording taken;
  record([&](Recorder& recorder) {
    end_transfers(recorder, [](starpu_data_handle_t /*handle*/, const Transfer& /*transfer*/) { return true; });
    taken = std::move(recorder.recording);
    taken.totals = {recorder.time_of(Clock::now()), report.bytes_to_devices, report.bytes_to_host,
                    report.bytes_to_ranks, taken.totals.events_left_out};
    is_recording = false;
  });
  starpu_progression_hook_deregister(the_recorder().hook);
  return taken;
}

void add_task(const std::string& name, Clock::time_point start, Clock::time_point end) {
  add_span(name, start, end, true);
}

void OwnTask::start(const std::string& name) {
  name_ = &name;
  start_ = Clock::now();
  outer_ = std::exchange(innermost, this);
  if (outer_ != nullptr) add_span(*outer_->name_, outer_->start_, start_, false);
}

void OwnTask::stop() {
  const Clock::time_point now = Clock::now();
  add_span(*name_, start_, now, true);
  innermost = outer_;
  if (outer_ != nullptr) outer_->start_ = now;
}

void add_transfer(starpu_data_handle_t handle, unsigned from, unsigned to, std::size_t bytes, Clock::time_point start,
                  bool has_ended) {
  record([&](Recorder& recorder) {
    if (!recorder.has_room()) return;
    std::vector<Transfer>& transfers = recorder.recording.transfers;
    transfers.push_back({from, to, bytes, recorder.time_of(start), recorder.time_of(Clock::now())});
    if (has_ended) return;
    recorder.watched.push_back({handle, transfers.size() - 1});
    recorder.is_watching = true;
  });
}

void forget(starpu_data_handle_t handle) {
  record([&](Recorder& recorder) {
    end_transfers(recorder,
                  [&](starpu_data_handle_t watched, const Transfer& /*transfer*/) { return watched == handle; });
  });
}

void add_message_end(bool is_outward, std::size_t peer, std::int64_t tag, std::size_t bytes) {
  record([&](Recorder& recorder) {
    if (recorder.has_room())
      recorder.recording.messages.push_back({is_outward, peer, tag, bytes, recorder.time_of(Clock::now())});
  });
}

} // namespace asterism::detail::trace
