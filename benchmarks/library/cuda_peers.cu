#include "cuda_peers.hpp"

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sequence.h>

#include <memory>
#include <stdexcept>

namespace benchmark::library {
namespace {

constexpr unsigned block_threads = 256;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// Its copies share the memory.
template <class T>
class Array {
public:
  explicit Array(const auto& size_or_values) : own_(std::make_shared<thrust::device_vector<T>>(size_or_values)) {}

  T* data() const { return own_->data().get(); }
  int size() const { return static_cast<int>(own_->size()); }
  std::size_t bytes() const { return own_->size() * sizeof(T); }

  void copy_from(const Array& other) const {
    check(cudaMemcpyAsync(data(), other.data(), bytes(), cudaMemcpyDeviceToDevice));
  }

private:
  std::shared_ptr<thrust::device_vector<T>> own_;
};

template <class T>
std::vector<T> on_host(const T* data, int count) {
  std::vector<T> copy(static_cast<std::size_t>(count));
  check(cudaMemcpy(copy.data(), data, copy.size() * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

template <class T>
std::function<std::vector<T>()> all_of(const Array<T>& array) {
  return [array] { return on_host(array.data(), array.size()); };
}

std::function<void()> awaited(const auto& start) {
  return [start] {
    start();
    check(cudaDeviceSynchronize());
  };
}

// call(scratch, bytes) is a routine of CUB's, which without memory says how much it needs.
auto with_scratch(const auto& call) {
  std::size_t needed = 0;
  check(call(nullptr, needed));
  return [call, scratch = Array<char>(needed)] {
    std::size_t bytes = scratch.bytes();
    check(call(scratch.data(), bytes));
  };
}

template <class T>
CudaPeer<T> copies_of(const std::vector<T>& cells, int count) {
  const Array<T> in(cells), out(cells.size());
  const auto start = [=] {
    for (int copy = 0; copy < count; ++copy) out.copy_from(in);
  };
  return {"copies", awaited(start), all_of(out)};
}

std::shared_ptr<int> pinned_count() {
  int* count = nullptr;
  check(cudaMallocHost(&count, sizeof(int)));
  return {count, cudaFreeHost};
}

std::shared_ptr<cublasContext> cublas_handle() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  return {handle, cublasDestroy};
}

struct IsAbove {
  float bound;
  __device__ bool operator()(float number) const { return number > bound; }
};

struct Xor {
  __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const { return a ^ b; }
};

__global__ void add_atomically(double* sums, const int* keys, const double* values, unsigned count) {
  if (const unsigned at = blockIdx.x * blockDim.x + threadIdx.x; at < count) atomicAdd(sums + keys[at], values[at]);
}

__global__ void add_by_blocks(float* sums, unsigned cells, const int* keys, const float* values, unsigned count) {
  extern __shared__ float own[];
  for (unsigned cell = threadIdx.x; cell < cells; cell += blockDim.x) own[cell] = 0;
  __syncthreads();
#pragma unroll 4
  for (unsigned at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += gridDim.x * blockDim.x)
    atomicAdd(own + keys[at], values[at]);
  __syncthreads();
  for (unsigned cell = threadIdx.x; cell < cells; cell += blockDim.x) atomicAdd(sums + cell, own[cell]);
}

unsigned blocks_that_fill_the_gpu() {
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return 8 * static_cast<unsigned>(multiprocessors);
}

} // namespace

CudaPeer<std::uint32_t> sort_by_cub(const std::vector<std::uint32_t>& keys) {
  const Array<std::uint32_t> given(keys), own(keys), spare(keys);
  const auto both = std::make_shared<cub::DoubleBuffer<std::uint32_t>>();
  const auto sort = with_scratch([=](void* scratch, std::size_t& bytes) {
    *both = {own.data(), spare.data()};
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, *both, own.size());
  });
  const auto start = [=] {
    own.copy_from(given);
    sort();
  };
  return {"CUB", awaited(start), [=] { return on_host(both->Current(), own.size()); }};
}

CudaPeer<std::uint32_t> order_by_cub(const std::vector<std::uint32_t>& keys) {
  const Array<std::uint32_t> given(keys), own(keys), spare(keys), places(keys.size()), spare_places(keys.size());
  const auto both_places = std::make_shared<cub::DoubleBuffer<std::uint32_t>>();
  const auto sort = with_scratch([=](void* scratch, std::size_t& bytes) {
    cub::DoubleBuffer both_keys(own.data(), spare.data());
    *both_places = {places.data(), spare_places.data()};
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, *both_places, own.size());
  });
  const auto start = [=] {
    own.copy_from(given);
    thrust::sequence(thrust::cuda::par_nosync, places.data(), places.data() + places.size());
    sort();
  };
  return {"CUB", awaited(start), [=] { return on_host(both_places->Current(), own.size()); }};
}

CudaPeer<float> select_by_cub(const std::vector<float>& numbers, float above) {
  const Array<float> in(numbers), out(numbers.size());
  const auto count = pinned_count();
  const auto start = with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in.data(), out.data(), count.get(), in.size(), IsAbove{above});
  });
  return {"CUB", awaited(start), [=] { return on_host(out.data(), *count); }};
}

CudaPeer<std::size_t> places_by_cub(const std::vector<std::uint8_t>& mask) {
  const Array<std::uint8_t> flags(mask);
  const Array<std::size_t> out(mask.size());
  const auto count = pinned_count();
  const auto start = with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<std::size_t>(0), flags.data(),
                                      out.data(), count.get(), flags.size());
  });
  return {"CUB", awaited(start), [=] { return on_host(out.data(), *count); }};
}

CudaPeer<std::uint32_t> scan_by_cub(const std::vector<std::uint32_t>& words) {
  const Array<std::uint32_t> in(words), out(words.size());
  const auto start = with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in.data(), out.data(), Xor{}, in.size());
  });
  return {"CUB", awaited(start), all_of(out)};
}

CudaPeer<double> deposit_by_atomics(std::size_t cells, const std::vector<int>& keys,
                                    const std::vector<double>& values) {
  const Array<int> own_keys(keys);
  const Array<double> own_values(values), sums(cells);
  const auto count = static_cast<unsigned>(keys.size());
  const auto start = [=] {
    check(cudaMemsetAsync(sums.data(), 0, sums.bytes()));
    add_atomically<<<(count + block_threads - 1) / block_threads, block_threads>>>(sums.data(), own_keys.data(),
                                                                                   own_values.data(), count);
  };
  return {"atomicAdd", awaited(start), all_of(sums)};
}

CudaPeer<float> sum_in_shared_memory(std::size_t cells, const std::vector<int>& keys,
                                     const std::vector<float>& values) {
  const Array<int> own_keys(keys);
  const Array<float> own_values(values), sums(cells);
  const auto start = [=, blocks = blocks_that_fill_the_gpu()] {
    check(cudaMemsetAsync(sums.data(), 0, sums.bytes()));
    add_by_blocks<<<blocks, block_threads, sums.bytes()>>>(sums.data(), static_cast<unsigned>(cells), own_keys.data(),
                                                           own_values.data(), static_cast<unsigned>(own_keys.size()));
  };
  return {"a shared-memory histogram", awaited(start), all_of(sums)};
}

CudaPeer<std::uint8_t> copies_on_device(const std::vector<std::uint8_t>& cells, int count) {
  return copies_of(cells, count);
}

CudaPeer<float> copies_on_device(const std::vector<float>& cells, int count) { return copies_of(cells, count); }

CudaPeer<float> transpose_by_cublas(int side, const std::vector<float>& matrix) {
  const Array<float> in(matrix), out(matrix.size());
  const auto start = [=, handle = cublas_handle()] {
    const float one = 1;
    const float zero = 0;
    check(cublasSgeam(handle.get(), CUBLAS_OP_T, CUBLAS_OP_N, side, side, &one, in.data(), side, &zero, out.data(),
                      side, out.data(), side));
  };
  return {"cuBLAS", awaited(start), all_of(out)};
}

// In Fortran's order the transposed product is that of the factors the other way round.
CudaPeer<double> multiply_by_cublas(int side, const std::vector<double>& left, const std::vector<double>& right) {
  const Array<double> a(left), b(right), out(left.size());
  const auto start = [=, handle = cublas_handle()] {
    const double one = 1;
    const double zero = 0;
    check(cublasDgemm(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, b.data(), side, a.data(), side,
                      &zero, out.data(), side));
  };
  return {"cuBLAS", awaited(start), all_of(out)};
}

} // namespace benchmark::library
