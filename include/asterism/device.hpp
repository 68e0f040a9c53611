#pragma once

#include <cstddef>

namespace asterism {

// A kind of worker.
enum class Device { Cpu, Cuda, OpenCl };

// How many workers of that kind the program has. Starts the runtime.
std::size_t worker_count(Device kind);

} // namespace asterism
