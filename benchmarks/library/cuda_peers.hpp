// What an expert would use on an NVIDIA GPU. Each has its input and its scratch memory there beforehand.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace benchmark::library {

template <class T>
struct CudaPeer {
  const char* name;
  std::function<void()> run; // it waits for the GPU
  std::function<std::vector<T>()> result;
};

// These two first copy the unsorted keys. The second gives the place that each had.
CudaPeer<std::uint32_t> sort_by_cub(const std::vector<std::uint32_t>& keys);
CudaPeer<std::uint32_t> order_by_cub(const std::vector<std::uint32_t>& keys);

// These two bring the count to the host.
CudaPeer<float> select_by_cub(const std::vector<float>& numbers, float above);
CudaPeer<std::size_t> places_by_cub(const std::vector<std::uint8_t>& mask);

// Inclusive, with XOR.
CudaPeer<std::uint32_t> scan_by_cub(const std::vector<std::uint32_t>& words);

// These two start from sums of 0. The second's sums must fit a block's shared memory.
CudaPeer<double> deposit_by_atomics(std::size_t cells, const std::vector<int>& keys, const std::vector<double>& values);
CudaPeer<float> sum_in_shared_memory(std::size_t cells, const std::vector<int>& keys, const std::vector<float>& values);

CudaPeer<std::uint8_t> copies_on_device(const std::vector<std::uint8_t>& cells, int count);
CudaPeer<float> copies_on_device(const std::vector<float>& cells, int count);

// Of square matrices in row-major order.
CudaPeer<float> transpose_by_cublas(int side, const std::vector<float>& matrix);
CudaPeer<double> multiply_by_cublas(int side, const std::vector<double>& left, const std::vector<double>& right);

} // namespace benchmark::library
