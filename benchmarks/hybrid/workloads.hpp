// The programs that the hybrid benchmark times, written as a user would write them.
#pragma once

#include <asterism/device.hpp>

#include <memory>
#include <optional>
#include <string>

namespace benchmark {

class Workload {
public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  // It need not wait, unless it gives a value.
  virtual void call() = 0;
  // Makes one call, and compares some of its results with a plain loop's.
  [[nodiscard]] virtual bool call_is_right() = 0;

  // Leaves the inputs on the host alone, as writing them there does.
  virtual void touch_inputs() {}
  virtual void read_result() {}
  virtual void move_inputs_to(asterism::Device /*kind*/) {}
  virtual void pin() {}

  std::optional<asterism::Split> split;
};

// saxpy, dot, scan, stencil, mandelbrot, nbody, heat (200 stencil steps), frames (16 of them), or with the largest side
// for a size, farm or jobs (the same, one after another).
std::unique_ptr<Workload> make_workload(const std::string& name, std::size_t size);

// Bytes a second from pinned memory to the GPU, by a plain copy. 0 without one.
double bus_bandwidth();

} // namespace benchmark
