// Parallel loops with OpenMP. cuda.cuh has the same names.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <new>

#define WHOLE_BACKEND openmp
#define WHOLE_KERNEL

namespace whole::openmp {

constexpr bool is_gpu = false;

// On a smaller grid, starting the threads takes longer than the loop.
constexpr int least_parallel_side = 65;

// Each thread has its own copy of the body, so that the compiler knows that no store changes what it captured.
template <class Body>
void for_each_cell(int rows, int cols, Body body) {
#pragma omp parallel for schedule(static) firstprivate(body) if (rows >= least_parallel_side)
  for (int i = 0; i < rows; ++i) {
#pragma omp simd
    for (int j = 0; j < cols; ++j) body(i, j);
  }
}

// Those whose indices add up to an even number have colour 0.
template <class Body>
void for_each_cell_of_colour(int n, int colour, Body body) {
#pragma omp parallel for schedule(static) firstprivate(body) if (n >= least_parallel_side)
  for (int i = 0; i < n; ++i) {
#pragma omp simd
    for (int j = (i + colour) % 2; j < n; j += 2) body(i, j);
  }
}

template <class Body>
void for_each_cube_cell(int n, Body body) {
#pragma omp parallel for schedule(static) firstprivate(body)
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
#pragma omp simd
      for (int k = 0; k < n; ++k) body(i, j, k);
    }
  }
}

template <class Body>
void for_each_index(std::size_t count, Body body) {
#pragma omp parallel for simd schedule(static) firstprivate(body)
  for (std::size_t index = 0; index < count; ++index) body(index);
}

template <class Body>
double sum_to_host(int n, Body body) {
  double sum = 0;
#pragma omp parallel for schedule(static) firstprivate(body) reduction(+ : sum) if (n >= least_parallel_side)
  for (int i = 0; i < n; ++i) {
#pragma omp simd reduction(+ : sum)
    for (int j = 0; j < n; ++j) sum += body(i, j);
  }
  return sum;
}

// Calls body(cell, the sum of the values up to and with its own, the sum of all those sums). Too few for threads.
template <int Cells, class Value, class Body>
void for_each_running_sum(Value value, Body body) {
  double running[Cells];
  double up_to = 0;
  double all = 0;
  for (int cell = 0; cell < Cells; ++cell) {
    running[cell] = up_to += value(cell);
    all += up_to;
  }
  for (int cell = 0; cell < Cells; ++cell) body(cell, running[cell], all);
}

// body(index, sums) uses add_to() on the sums, which are then added to the cells.
template <int Cells, class Body>
void sum_into(double* cells, std::size_t count, Body body) { // NOLINT(readability-non-const-parameter): it is reduced
#pragma omp parallel for schedule(static) firstprivate(body) reduction(+ : cells[ : Cells])
  for (std::size_t index = 0; index < count; ++index) body(index, cells);
}

inline void add_to(double* sum, double value) { *sum += value; }

// Gives the earlier count.
inline int count_up(int* count) { return std::atomic_ref(*count).fetch_add(1, std::memory_order_relaxed); }

// A sum that later loops read.
class Total {
public:
  struct Reader {
    double value;
    double operator()() const { return value; }
  };

  template <class Body>
  void sum(int n, Body body) {
    value_ = sum_to_host(n, body);
  }
  [[nodiscard]] Reader reader() const { return {value_}; }

private:
  double value_ = 0;
};

// Zeros, each page of which is first touched by the thread that will use it.
template <class T>
class Array {
public:
  explicit Array(std::size_t count) : memory_(static_cast<T*>(::operator new(count * sizeof(T), alignment))) {
    for_each_index(count, [elements = data()](std::size_t index) { elements[index] = {}; });
  }
  [[nodiscard]] T* data() const { return memory_.get(); }

private:
  static constexpr std::align_val_t alignment{128};
  struct Free {
    void operator()(T* memory) const { ::operator delete(memory, alignment); }
  };
  std::unique_ptr<T, Free> memory_;
};

inline void finish() {}

struct Replay {
  void operator()(int times, const std::function<void()>& loops) const {
    for (int time = 0; time < times; ++time) loops();
  }
};

} // namespace whole::openmp
