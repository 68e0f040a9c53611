// A launch of a kernel that compiler.cpp has built, which runs on the calling thread.
#pragma once

#include <cstddef>
#include <vector>

struct SimulatedKernel {
  void* function;
  void (*call)(void* function, void** parameters);
  const std::size_t* parameter_sizes; // up to a 0
};

class SimulatedLaunch {
public:
  // Copies the parameters.
  SimulatedLaunch(const SimulatedKernel& kernel, unsigned blocks, unsigned threads, void* const* parameters);

  void run();

private:
  SimulatedKernel kernel_;
  unsigned blocks_, threads_;
  std::vector<std::vector<std::byte>> parameters_;
};
