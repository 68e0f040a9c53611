#pragma once

#include <cstddef>

namespace asterism {

// A kind of worker.
enum class Device { Cpu, Cuda, OpenCl };

// The shares of a call that the kinds of worker take, in any unit: {.cpu = 1, .cuda = 3} gives the GPUs three quarters.
struct Split {
  double cpu = 0, cuda = 0, opencl = 0;
};

// How many workers of that kind the program has. Starts the runtime.
std::size_t worker_count(Device kind);

} // namespace asterism
