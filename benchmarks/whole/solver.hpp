// What the benchmark asks of a program. To add one, write it in ours/ and in loops/, and give it a line in ours.cpp,
// loops.cpp and programs.hpp.
#pragma once

#include <memory>
#include <string_view>

namespace whole {

// A program on a grid of side n. Each function returns when its work has ended.
class Solver {
public:
  virtual ~Solver() = default;
  virtual void restart() = 0;
  virtual void run(int steps) = 0; // an even number, so that what a step swaps is back in place
  virtual double checksum() = 0;
};

// The same program without Asterism. Its run() has one loop or kernel for each of our calls.
class Peer : public Solver {
public:
  virtual void run_fused(int steps) = 0; // the same number each time
};

// Starts the runtime.
bool has_cuda_worker();

std::unique_ptr<Solver> make_ours(std::string_view program, int n);

namespace openmp {
std::unique_ptr<Peer> make_peer(std::string_view program, int n);
}
namespace cuda {
std::unique_ptr<Peer> make_peer(std::string_view program, int n);
}

} // namespace whole
