// What it costs the calling thread to make a call that it has made before.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace whole {

struct RepeatedCall {
  const char* name;
  std::function<void()> make; // does not wait
};

// A map, a stencil and a dot product into a Scalar, on n x n doubles.
std::vector<RepeatedCall> repeated_calls(int n);
void wait_for_calls();

// How often this thread has called operator new. What StarPU takes with malloc is not counted.
std::size_t allocations_so_far();

void print_call_costs(int n);

} // namespace whole
