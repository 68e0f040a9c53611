// What a CUDA worker's thread does on its stream.
#include "src/cuda/state.hpp"

#include <algorithm>
#include <bit>

namespace asterism::detail::cuda {
namespace {

// Enough for the usual accumulators, so that it seldom has to grow.
constexpr std::size_t least_scratch_bytes = std::size_t{1} << 20;

void submit_launch(const LaunchConfig& config, std::span<const ParameterBytes> parameters) {
  WorkerState& worker = this_worker();
  worker.graphs.add(config, parameters);
  if (!worker.is_in_batch) worker.graphs.flush();
}

// All work but the launches gets its stream here, and so keeps its place among them.
cudaStream_t flushed_stream() {
  this_worker().graphs.flush();
  return starpu_cuda_get_local_stream();
}

// The worker's tasks run in order on one stream, so they can all use the same memory.
void* scratch(std::size_t bytes) {
  WorkerState& worker = this_worker();
  if (!worker.scratch || bytes > worker.scratch_bytes) {
    check(cudaStreamSynchronize(flushed_stream()));
    worker.scratch.reset();
    worker.scratch_bytes = std::bit_ceil(std::max(bytes, least_scratch_bytes));
    void* memory = nullptr;
    check(cudaMalloc(&memory, worker.scratch_bytes));
    worker.scratch.reset(memory);
  }
  return worker.scratch.get();
}

class CudaBackend final : public Backend {
public:
  [[nodiscard]] bool holds_launches_back() const override { return true; }
  void begin_batch() override { this_worker().is_in_batch = true; }

  void end_batch() override {
    WorkerState& worker = this_worker();
    worker.is_in_batch = false;
    worker.graphs.flush();
  }

  void check_launches() override { check(cudaGetLastError()); }

  void wait_for_kernels() override { check(cudaStreamSynchronize(flushed_stream())); }

  void copy(Location to, Location from, std::size_t bytes) override { cuda::copy(to.address(), from.address(), bytes); }

  void mark() override {
    WorkerState& worker = this_worker();
    if (worker.spare_events.empty()) {
      cudaEvent_t event = nullptr;
      check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
      worker.spare_events.emplace_back(event);
    }
    check(cudaEventRecord(worker.spare_events.back().get(), flushed_stream()));
    worker.marks.push_back(std::move(worker.spare_events.back()));
    worker.spare_events.pop_back();
  }

  bool oldest_mark_is_reached() override {
    WorkerState& worker = this_worker();
    if (worker.marks.empty()) return true;
    const cudaError_t status = cudaEventQuery(worker.marks.front().get());
    if (!succeeds(status) && status == cudaErrorNotReady) return false;
    drop_oldest_mark();
    check(status);
    return true;
  }

  void drop_oldest_mark() override {
    WorkerState& worker = this_worker();
    worker.spare_events.push_back(std::move(worker.marks.front()));
    worker.marks.erase(worker.marks.begin());
  }

  void drop_marks() override {
    while (!this_worker().marks.empty()) drop_oldest_mark();
  }

  BorrowedTotal borrow_total() override {
    return this_worker().totals.borrow([](std::size_t bytes) {
      void* memory = nullptr;
      check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
      return std::shared_ptr<void>(memory, cudaFreeHost);
    });
  }
};

} // namespace

WorkerState& this_worker() {
  std::unique_ptr<WorkerState>& worker = state().workers[static_cast<std::size_t>(starpu_worker_get_id())];
  if (!worker) worker = std::make_unique<WorkerState>();
  return *worker;
}

unsigned* worker_counter() {
  WorkerState& worker = this_worker();
  if (!worker.counter) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, sizeof(unsigned)));
    worker.counter.reset(memory);
    check(cudaMemsetAsync(memory, 0, sizeof(unsigned), flushed_stream()));
  }
  return static_cast<unsigned*>(worker.counter.get());
}

std::unique_ptr<Backend> make_backend() { return std::make_unique<CudaBackend>(); }

Queue worker_queue(const gpu::Variant& variant) {
  // StarPU's own calls can leave an error behind, such as that of an allocation that it went on to retry.
  static_cast<void>(cudaGetLastError());
  return {submit_launch, flushed_stream, scratch, check, variant};
}

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, flushed_stream()));
}

std::size_t graph_launches() { return state().graph_launches; }

void release_worker_memory() {
  for (std::unique_ptr<WorkerState>& worker : state().workers) worker.reset();
}

} // namespace asterism::detail::cuda
