// Thrust and CUB with their scratch memory made beforehand, results in pinned memory and no needless synchronising.
#include "problem.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/device_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include <memory>
#include <stdexcept>

namespace benchmark {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

struct Saxpy {
  __device__ float operator()(float x, float y) const { return 0.5f * y + x; }
};

struct Arrays {
  explicit Arrays(const Problem& problem)
      : size(problem.x.size()), x_memory(problem.x.data(), problem.x.data() + size),
        y_memory(problem.y.data(), problem.y.data() + size), x(x_memory.data().get()), y(y_memory.data().get()) {
    check(cudaStreamCreate(&stream));
    check(cudaMallocHost(&value, sizeof(float)));
  }
  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;
  ~Arrays() {
    cudaFreeHost(value);
    cudaStreamDestroy(stream);
  }

  void finish() const { check(cudaStreamSynchronize(stream)); }

  std::size_t size;
  thrust::device_vector<float> x_memory, y_memory;
  thrust::device_vector<char> scratch = thrust::device_vector<char>(std::size_t{64} << 20);
  float* x;
  float* y;
  float* value = nullptr;
  cudaStream_t stream = nullptr;
};

void run_thrust(Arrays& a, Work /*work*/) {
  thrust::transform(thrust::cuda::par_nosync.on(a.stream), a.x, a.x + a.size, a.y, a.y, Saxpy{});
}

void run_cub(Arrays& a, Work work) {
  void* const scratch = a.scratch.data().get();
  std::size_t bytes = a.scratch.size();
  if (work == Work::Saxpy) {
    check(cub::DeviceTransform::Transform(cuda::std::make_tuple(a.x, a.y), a.y, a.size, Saxpy{}, a.stream));
  } else if (work == Work::Scan) {
    check(cub::DeviceScan::InclusiveSum(scratch, bytes, a.x, a.y, a.size, a.stream));
  } else if (work == Work::Sum) {
    check(cub::DeviceReduce::Sum(scratch, bytes, a.x, a.value, a.size, a.stream));
  } else {
    check(cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::make_zip_iterator(a.x, a.y), a.value, a.size,
                                             cuda::std::plus<>{}, thrust::make_zip_function(cuda::std::multiplies<>{}),
                                             0.0f, a.stream));
  }
  if (gives_a_value(work)) a.finish();
}

void run_copy(Arrays& a, Work /*work*/) {
  check(cudaMemcpyAsync(a.y, a.x, a.size * sizeof(float), cudaMemcpyDeviceToDevice, a.stream));
}

Contender enter(const char* name, const Problem& problem, void (*run)(Arrays&, Work)) {
  const auto arrays = std::make_shared<Arrays>(problem);
  const Work work = problem.work;
  const auto result_passes = [arrays, work](const Check& passes) {
    if (gives_a_value(work)) return passes({arrays->value, 1});
    const auto host = std::make_unique_for_overwrite<float[]>(arrays->size);
    check(cudaMemcpy(host.get(), arrays->y, arrays->size * sizeof(float), cudaMemcpyDeviceToHost));
    return passes({host.get(), arrays->size});
  };
  return {name, [=] { run(*arrays, work); }, [arrays] { arrays->finish(); }, result_passes, run == run_copy};
}

} // namespace

std::vector<Contender> cuda_peers(const Problem& problem) {
  if (problem.work == Work::Stencil2D || problem.work == Work::Stencil3D) return {enter("copy", problem, run_copy)};
  if (problem.work == Work::Saxpy) return {enter("Thrust", problem, run_thrust), enter("CUB", problem, run_cub)};
  return {enter("CUB", problem, run_cub)};
}

std::string cuda_device_name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

} // namespace benchmark
