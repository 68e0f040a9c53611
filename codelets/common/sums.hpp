// Sums that many threads add to with the processor's own instruction. Each has a flag, which is 2 once it has a value.
#pragma once

#include <asterism/codelets/common/atomics.hpp>

namespace asterism::detail {

// An integer sum starts at 0, and a floating-point one at -0, which changes no number. That one's flag is set only by
// a zero, since any other value shows in the sum, and a GPU is faster if it need not wait for the old one.
template <class T>
ASTERISM_HOST_DEVICE void add_in_memory(T* sum, std::uint32_t* flag, T value) {
  const T old = fetch_add(sum, value);
  if ((std::is_integral_v<T> ? old : value) != 0) return;
#ifdef __CUDA_ARCH__
  *static_cast<volatile std::uint32_t*>(flag) = 2; // with no fence
#else
  store_release(flag, 2);
#endif
}

#ifdef __CUDACC__

// A block adds in its shared memory first. Each cell serves the first sum that comes to it.
template <class T>
class BlockSums {
public:
  __device__ static BlockSums& of_this_block() {
    __shared__ BlockSums sums;
    return sums;
  }

  // The whole block calls these two.
  __device__ void clear() {
    for (unsigned cell = threadIdx.x; cell < cells; cell += blockDim.x) {
      places_[cell] = none;
      own_[cell] = T() * T(-1);
    }
    __syncthreads();
  }

  __device__ void flush() {
    __syncthreads();
    for (unsigned cell = threadIdx.x; cell < cells; cell += blockDim.x)
      if (const unsigned at = places_[cell]; at != none) add_in_memory(sums_ + at, flags_ + at, own_[cell]);
  }

  __device__ void add(std::size_t at, T value, std::uint32_t* flags, T* sums) {
#ifdef __CUDA_ARCH__
    if (!ast_gather_in_warp(at, value)) return;
#endif
    const auto cell = static_cast<unsigned>(at % cells);
    unsigned place = load_acquire(places_ + cell);
    if (place == none && at < none) {
      sums_ = sums;
      flags_ = flags;
      atomicCAS(places_ + cell, none, static_cast<unsigned>(at));
      place = load_acquire(places_ + cell);
    }
    if (place == at && place != none) fetch_add(own_ + cell, value);
    else add_in_memory(sums + at, flags + at, value);
  }

private:
  static constexpr unsigned cells = 1024;
  static constexpr unsigned none = ~0U;

  T own_[cells];
  unsigned places_[cells];
  T* sums_;
  std::uint32_t* flags_;
};

#endif

// Returns false if the operator or the type does not allow it. A CUDA kernel must clear and flush its BlockSums.
template <class T, class Op>
ASTERISM_HOST_DEVICE bool add_natively([[maybe_unused]] std::size_t at, [[maybe_unused]] const T& value,
                                       [[maybe_unused]] Shared<std::uint32_t> flags, [[maybe_unused]] Shared<T> sums,
                                       const Op& /*op*/) {
  if constexpr (Op::is_sum && is_native_number<T>) {
#ifdef __CUDA_ARCH__
    BlockSums<T>::of_this_block().add(at, value, flags.data, sums.data);
#else
    add_in_memory(sums.data + at, flags.data + at, value);
#endif
  }
  return Op::is_sum && is_native_number<T>;
}

} // namespace asterism::detail
