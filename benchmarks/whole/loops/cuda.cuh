// Parallel loops as CUDA kernels on one stream. openmp.hpp has the same names.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#define WHOLE_BACKEND cuda
#define WHOLE_KERNEL __device__

namespace whole::cuda {

constexpr bool is_gpu = true;
constexpr int block_size = 256;
constexpr int most_sum_blocks = 4096;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("the CUDA peer: ") + cudaGetErrorString(status));
}

// Made at the first use, which comes after the runtime's start, since that may reset the device. Never freed.
struct Context {
  cudaStream_t stream = nullptr;
  int multiprocessors = 0;
  double* block_sums = nullptr;
  unsigned* blocks_done = nullptr;
  double* host_sum = nullptr; // pinned, so a kernel can write it

  Context() {
    int device = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check(cudaMalloc(&block_sums, most_sum_blocks * sizeof(double)));
    check(cudaMalloc(&blocks_done, sizeof(unsigned)));
    check(cudaMemsetAsync(blocks_done, 0, sizeof(unsigned), stream));
    check(cudaMallocHost(&host_sum, sizeof(double)));
  }
};

inline const Context& context() {
  static const Context only;
  return only;
}

// This thread's last error may be one that StarPU has handled, so a refused launch is left to show in the checksum.
inline void finish() { check(cudaStreamSynchronize(context().stream)); }

template <class Body>
__global__ void cell_kernel(int rows, int cols, Body body) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows && j < cols) body(i, j);
}

template <class Body>
void for_each_cell(int rows, int cols, Body body) {
  const dim3 block(64, block_size / 64);
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  cell_kernel<<<grid, block, 0, context().stream>>>(rows, cols, body);
}

template <class Body>
__global__ void colour_kernel(int n, int colour, Body body) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + (i + colour) % 2;
  if (i < n && j < n) body(i, j);
}

template <class Body>
void for_each_cell_of_colour(int n, int colour, Body body) {
  const dim3 block(64, block_size / 64);
  const dim3 grid(((n + 1) / 2 + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  colour_kernel<<<grid, block, 0, context().stream>>>(n, colour, body);
}

template <class Body>
__global__ void cube_kernel(int n, Body body) {
  const int i = blockIdx.z * blockDim.z + threadIdx.z;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && j < n && k < n) body(i, j, k);
}

template <class Body>
void for_each_cube_cell(int n, Body body) {
  const dim3 block(32, 4, block_size / 128);
  const dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y, (n + block.z - 1) / block.z);
  cube_kernel<<<grid, block, 0, context().stream>>>(n, body);
}

template <class Body>
__global__ void index_kernel(std::size_t count, Body body) {
  const std::size_t index = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  if (index < count) body(index);
}

template <class Body>
void for_each_index(std::size_t count, Body body) {
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  index_kernel<<<blocks, block_size, 0, context().stream>>>(count, body);
}

template <int Cells, class Value, class Body>
__global__ void running_sum_kernel(Value value, Body body) {
  using Scan = cub::BlockScan<double, Cells>;
  __shared__ typename Scan::TempStorage of_values, of_sums;
  double up_to = 0;
  double unused = 0;
  double all = 0;
  Scan(of_values).InclusiveSum(value(threadIdx.x), up_to);
  Scan(of_sums).InclusiveSum(up_to, unused, all);
  body(threadIdx.x, up_to, all);
}

template <int Cells, class Value, class Body>
void for_each_running_sum(Value value, Body body) {
  running_sum_kernel<Cells><<<1, Cells, 0, context().stream>>>(value, body);
}

__device__ inline void add_to(double* sum, double value) { atomicAdd(sum, value); }
__device__ inline int count_up(int* count) { return atomicAdd(count, 1); }

template <int Cells, class Body>
__global__ void histogram_kernel(double* cells, std::size_t count, Body body) {
  __shared__ double sums[Cells];
  for (int cell = threadIdx.x; cell < Cells; cell += block_size) sums[cell] = 0;
  __syncthreads();
  const std::size_t stride = std::size_t{gridDim.x} * block_size;
  for (std::size_t index = blockIdx.x * block_size + threadIdx.x; index < count; index += stride) body(index, sums);
  __syncthreads();
  for (int cell = threadIdx.x; cell < Cells; cell += block_size) atomicAdd(cells + cell, sums[cell]);
}

template <int Cells, class Body>
void sum_into(double* cells, std::size_t count, Body body) {
  const auto blocks =
      static_cast<unsigned>(std::min<std::size_t>(count / block_size + 1, 8 * context().multiprocessors));
  histogram_kernel<Cells><<<blocks, block_size, 0, context().stream>>>(cells, count, body);
}

// Only thread 0 gets the sum. A barrier must come between two uses.
__device__ inline double block_sum(double value) {
  __shared__ double warp_sums[block_size / 32];
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0U, value, distance);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int warp = 1; warp < block_size / 32; ++warp) value += warp_sums[warp];
  return value;
}

// The last block to end adds up the blocks' sums, so a sum is one launch.
template <class Body>
__global__ void sum_kernel(int n, Body body, volatile double* block_sums, unsigned* blocks_done, double* result) {
  const int j = blockIdx.x * block_size + threadIdx.x;
  const int stride = gridDim.y;
  double sum = 0;
  if (j < n) {
#pragma unroll 4
    for (int i = blockIdx.y; i < n; i += stride) sum += body(i, j);
  }
  sum = block_sum(sum);

  const unsigned blocks = gridDim.x * gridDim.y;
  bool is_last = false;
  if (threadIdx.x == 0) {
    block_sums[blockIdx.y * gridDim.x + blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(blocks_done, blocks - 1) == blocks - 1; // which leaves 0 for the next launch
    __threadfence();
  }
  if (!__syncthreads_or(is_last)) return;
  sum = 0;
  for (unsigned block = threadIdx.x; block < blocks; block += block_size) sum += block_sums[block];
  sum = block_sum(sum);
  if (threadIdx.x == 0) *result = sum;
}

template <class Body>
void launch_sum(int n, Body body, double* result) {
  const Context& shared = context();
  static const int resident_blocks = [&shared] {
    int each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, sum_kernel<Body>, block_size, 0));
    return std::min(each * shared.multiprocessors, most_sum_blocks);
  }();
  const int across = (n + block_size - 1) / block_size;
  const dim3 grid(across, std::clamp(resident_blocks / across, 1, n));
  sum_kernel<<<grid, block_size, 0, shared.stream>>>(n, body, shared.block_sums, shared.blocks_done, result);
}

template <class Body>
double sum_to_host(int n, Body body) {
  launch_sum(n, body, context().host_sum);
  finish();
  return *context().host_sum;
}

// Zeros.
template <class T>
class Array {
public:
  explicit Array(std::size_t count) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)));
    memory_.reset(memory);
    check(cudaMemsetAsync(memory, 0, count * sizeof(T), context().stream));
  }
  [[nodiscard]] T* data() const { return memory_.get(); }

private:
  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<T, Free> memory_;
};

// A sum that later kernels read. It stays on the device.
class Total {
public:
  struct Reader {
    const double* value;
    __device__ double operator()() const { return __ldg(value); }
  };

  template <class Body>
  void sum(int n, Body body) {
    launch_sum(n, body, value_.data());
  }
  [[nodiscard]] Reader reader() const { return {value_.data()}; }

private:
  Array<double> value_{1};
};

// Captures the kernels as a graph at its first use, so every use must queue the same ones.
class Replay {
public:
  Replay() = default;
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() {
    if (graph_ != nullptr) cudaGraphExecDestroy(graph_);
  }

  void operator()(int times, const std::function<void()>& kernels) {
    const cudaStream_t stream = context().stream;
    if (graph_ == nullptr) {
      cudaGraph_t captured = nullptr;
      // Relaxed, since StarPU's threads go on calling CUDA.
      check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
      kernels();
      check(cudaStreamEndCapture(stream, &captured));
      check(cudaGraphInstantiateWithFlags(&graph_, captured, 0));
      check(cudaGraphDestroy(captured));
    }
    for (int time = 0; time < times; ++time) check(cudaGraphLaunch(graph_, stream));
  }

private:
  cudaGraphExec_t graph_ = nullptr;
};

} // namespace whole::cuda
