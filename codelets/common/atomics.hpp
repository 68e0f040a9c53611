// Memory that all threads of a call write, and the operations that make that safe. atomics.cl is the OpenCL twin.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace asterism::detail {

#include <asterism/codelets/cuda/adding.h>

template <class T>
struct Shared {
  T* data;
};

// The sums of a deposit. If there is an own copy, values go there.
template <class T>
struct Sums {
  T *data, *own;
  bool has_own;
  unsigned* error;
};

// The widest unit in which a T in an array can be read.
template <class T>
using WordOf = std::conditional_t<sizeof(T) % 8 == 0, unsigned long long,
                                  std::conditional_t<sizeof(T) % 4 == 0, unsigned, unsigned char>>;

// It may be out of date, and so may come from a GPU's nearest cache.
template <class T>
ASTERISM_HOST_DEVICE T peek(T* shared) {
#ifdef __CUDA_ARCH__
  return *shared;
#else
  return std::atomic_ref(*shared).load(std::memory_order_acquire);
#endif
}

// A GPU runs nothing past a branch on the result before it has that, and a fence would empty its cache.
template <class T>
ASTERISM_HOST_DEVICE T load_acquire(T* shared) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(shared);
#else
  return std::atomic_ref(*shared).load(std::memory_order_acquire);
#endif
}

template <class T>
ASTERISM_HOST_DEVICE void store_release(T* shared, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  __threadfence();
  *static_cast<volatile T*>(shared) = value;
#else
  std::atomic_ref(*shared).store(value, std::memory_order_release);
#endif
}

// For a number that other threads may store too, in no order.
template <class T>
ASTERISM_HOST_DEVICE void store_relaxed(T* shared, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  *shared = value;
#else
  std::atomic_ref(*shared).store(value, std::memory_order_relaxed);
#endif
}

// Whether it has that value after all the loads so far.
template <class T>
ASTERISM_HOST_DEVICE bool is_still(T* shared, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  __threadfence();
#endif
  return load_acquire(shared) == value;
}

// These two return the value from before.
template <class T>
ASTERISM_HOST_DEVICE T compare_and_swap(T* shared, std::type_identity_t<T> expected, std::type_identity_t<T> desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<WordOf<T>*>(shared), expected, desired);
#else
  std::atomic_ref(*shared).compare_exchange_strong(expected, desired);
  return expected;
#endif
}

template <class T>
ASTERISM_HOST_DEVICE T fetch_add(T* shared, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  using Native = std::conditional_t<std::is_integral_v<T>, WordOf<T>, T>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Native*>(shared), static_cast<Native>(amount)));
#else
  return std::atomic_ref(*shared).fetch_add(amount, std::memory_order_relaxed);
#endif
}

// For any number of 4 or 8 bytes.
template <class T>
ASTERISM_HOST_DEVICE void add_atomically(T* shared, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  ast_add_in_global_memory(shared, amount);
#else
  fetch_add(shared, amount);
#endif
}

// A CPU's piece has one thread.
template <class T>
ASTERISM_HOST_DEVICE void add_to_own(T* own, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  ast_add_in_shared_memory(own, amount);
#else
  *own += amount;
#endif
}

// Copies a value of any type that another thread may have written, word by word.
template <class T>
ASTERISM_HOST_DEVICE void load_fresh(T* own, T* shared) {
  WordOf<T> words[sizeof(T) / sizeof(WordOf<T>)]; // NOLINT(bugprone-sizeof-expression)
  auto* from = reinterpret_cast<WordOf<T>*>(shared);
  for (WordOf<T>& word : words) word = load_acquire(from++);
  memcpy(static_cast<void*>(own), words, sizeof(T));
}

// For values of 4 or 8 bytes. If it fails, `expected` becomes what was there.
template <class T>
ASTERISM_HOST_DEVICE bool swap_if_same([[maybe_unused]] T* shared, [[maybe_unused]] T* expected,
                                       [[maybe_unused]] const T* desired) {
  if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
    WordOf<T> before = 0;
    WordOf<T> after = 0;
    memcpy(&before, expected, sizeof(T));
    memcpy(&after, desired, sizeof(T));
    if (before == after) return true;
    const WordOf<T> found = compare_and_swap(reinterpret_cast<WordOf<T>*>(shared), before, after);
    memcpy(static_cast<void*>(expected), &found, sizeof(T));
    return found == before;
  } else {
    return false;
  }
}

// A number that one instruction can load, or add to in memory.
template <class T>
inline constexpr bool is_native_number = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

} // namespace asterism::detail
