// TeamPace-written kernels that pass the sources through shared memory, in several shapes, and Thrust.
#include "programs.hpp"

#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include <memory>

namespace benchmark {
namespace {

using Floats = thrust::device_vector<float>;

// The counts are multiples of a block's share.
template <Pairs::Sum Sum, int Threads, int Targets>
__global__ void __launch_bounds__(Threads)
    sum_pairs(float* out, const float4* targets, const float4* sources, int count) {
  __shared__ float4 tile[Threads];
  const int first = blockIdx.x * Threads * Targets + threadIdx.x;
  float4 own[Targets];
  float3 sums[Targets] = {};
  for (int t = 0; t < Targets; ++t) own[t] = targets[first + t * Threads];
  for (int begin = 0; begin < count; begin += Threads) {
    tile[threadIdx.x] = sources[begin + threadIdx.x];
    __syncthreads();
#pragma unroll 16
    for (int j = 0; j < Threads; ++j) {
      const float4 source = tile[j];
#pragma unroll
      for (int t = 0; t < Targets; ++t) {
        const float dx = source.x - own[t].x;
        const float dy = source.y - own[t].y;
        const float dz = source.z - own[t].z;
        const float inverse = rsqrtf(softening + dx * dx + dy * dy + dz * dz);
        if constexpr (Sum == Pairs::Sum::Potential) {
          sums[t].x += source.w * inverse;
        } else {
          const float strength = source.w * inverse * inverse * inverse;
          sums[t] = {sums[t].x + strength * dx, sums[t].y + strength * dy, sums[t].z + strength * dz};
        }
      }
    }
    __syncthreads();
  }
  for (int t = 0; t < Targets; ++t)
    if constexpr (Sum == Pairs::Sum::Potential) out[first + t * Threads] = sums[t].x;
    else reinterpret_cast<float3*>(out)[first + t * Threads] = sums[t];
}

Contender filling(std::string name, std::size_t size, const std::function<void(float*)>& call) {
  const auto out = std::make_shared<Floats>(size);
  const auto passes = [=](const Check& check) {
    std::vector<float> result(size);
    thrust::copy(out->begin(), out->end(), result.begin());
    return check(result);
  };
  return {std::move(name), [=] { call(out->data().get()); }, [] { cudaStreamSynchronize(nullptr); }, passes};
}

template <int Threads, int Targets>
Contender shaped(const Pairs& pairs) {
  const auto targets = std::make_shared<Floats>(pairs.targets);
  const auto sources = std::make_shared<Floats>(pairs.sources);
  const bool is_force = pairs.sum == Pairs::Sum::Force;
  const auto kernel =
      is_force ? sum_pairs<Pairs::Sum::Force, Threads, Targets> : sum_pairs<Pairs::Sum::Potential, Threads, Targets>;
  const auto particles = [](const Floats& numbers) { return reinterpret_cast<const float4*>(numbers.data().get()); };
  return filling("kernel " + std::to_string(Threads) + "x" + std::to_string(Targets),
                 targets->size() / 4 * (is_force ? 3 : 1), [=](float* out) {
                   kernel<<<targets->size() / 4 / Threads / Targets, Threads>>>(
                       out, particles(*targets), particles(*sources), sources->size() / 4);
                 });
}

void four_maps(const float* x, float* y, std::size_t size) {
  const auto map = [&](const float* in, auto function) {
    thrust::transform(thrust::cuda::par_nosync, in, in + size, y, function);
  };
  const auto plus_one = [] __device__(float value) -> float { return value + 1; };
  const auto twice = [] __device__(float value) -> float { return 2 * value; };
  const auto size_of = [] __device__(float value) -> float { return fabsf(value); };
  const auto minus_three = [] __device__(float value) -> float { return value - 3; };
  map(x, plus_one);
  map(y, twice);
  map(y, size_of);
  map(y, minus_three);
}

} // namespace

std::vector<Contender> cuda_pairs(const Pairs& pairs) {
  return {shaped<256, 1>(pairs), shaped<512, 1>(pairs), shaped<128, 2>(pairs),
          shaped<256, 2>(pairs), shaped<128, 4>(pairs), shaped<128, 8>(pairs)};
}

Contender thrust_maps(std::span<const float> x) {
  const auto in = std::make_shared<Floats>(x.data(), x.data() + x.size());
  return filling("four Thrust calls", x.size(), [=](float* out) { four_maps(in->data().get(), out, in->size()); });
}

} // namespace benchmark
