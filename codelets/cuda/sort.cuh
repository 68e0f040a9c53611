// CUB's radix sort, as the CUDA body of a Call. It is stable, but puts a NaN at either end.
#pragma once

#include <asterism/codelets/cuda/queue.hpp>

#include <cub/device/device_radix_sort.cuh>

namespace asterism::detail::cuda {

struct SortWithCub {
  static constexpr bool takes_the_queue = true;

  template <class Keys>
  void operator()(const Queue* queue, int low_bit, int high_bit, Keys keys, Keys spare_keys) const {
    cub::DoubleBuffer both(keys.data, spare_keys.data);
    with_scratch(*queue, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, count_of(keys), low_bit, high_bit, queue->stream());
    });
    take_result(*queue, keys, both.Current());
  }

  template <class Keys, class Values>
  void operator()(const Queue* queue, int low_bit, int high_bit, Keys keys, Values values, Keys spare_keys,
                  Values spare_values) const {
    cub::DoubleBuffer both_keys(keys.data, spare_keys.data);
    cub::DoubleBuffer both_values(values.data, spare_values.data);
    with_scratch(*queue, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, count_of(keys), low_bit, high_bit,
                                             queue->stream());
    });
    take_result(*queue, keys, both_keys.Current());
    take_result(*queue, values, both_values.Current());
  }

private:
  // CUB is slower with a wider type.
  template <class Keys>
  static std::uint32_t count_of(const Keys& keys) {
    return static_cast<std::uint32_t>(keys.size);
  }

  // Without memory, CUB says how much it needs.
  template <class Sort>
  static void with_scratch(const Queue& queue, const Sort& sort) {
    std::size_t bytes = 0;
    queue.check(sort(nullptr, bytes));
    queue.check(sort(queue.scratch(bytes), bytes));
  }

  template <class Buffer, class T>
  static void take_result(const Queue& queue, const Buffer& own, const T* sorted) {
    if (sorted != own.data)
      queue.check(cudaMemcpyAsync(own.data, sorted, own.size * sizeof(T), cudaMemcpyDeviceToDevice, queue.stream()));
  }
};

} // namespace asterism::detail::cuda
