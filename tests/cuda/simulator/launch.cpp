#include "launch.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <cstdio>
#include <cstdlib>
#include <functional>

struct Place {
  unsigned block, thread, threads;
};

Place simulated_place; // NOLINT(misc-use-internal-linkage): the kernels read it

namespace {

using boost::context::fiber;

constexpr std::size_t stack_bytes = std::size_t{512} << 10;

fiber* scheduler = nullptr; // of the thread that is running, if it is a fiber

void check(bool all_reach_the_barrier) {
  if (all_reach_the_barrier) return;
  std::fputs("only some threads of a block have reached a barrier\n", stderr);
  std::abort();
}

// The threads take turns from one barrier to the next.
void run_block(unsigned count, const std::function<void()>& kernel) {
  static auto* const stacks = new boost::context::pooled_fixedsize_stack(stack_bytes);
  std::vector<fiber> threads(count);
  // Returns whether it then waits at a barrier.
  const auto resume = [&](unsigned thread) {
    simulated_place.thread = thread;
    threads[thread] = std::move(threads[thread]).resume();
    scheduler = nullptr;
    return static_cast<bool>(threads[thread]);
  };
  const auto start = [&](unsigned thread) {
    threads[thread] = fiber(std::allocator_arg, *stacks, [&](fiber&& caller) {
      scheduler = &caller;
      kernel();
      return std::move(caller);
    });
    return resume(thread);
  };
  const bool has_barriers = start(0);
  for (unsigned thread = 1; thread < count; ++thread) {
    simulated_place.thread = thread;
    if (has_barriers) check(start(thread));
    else kernel();
  }
  // The order changes, so that a missing barrier shows.
  for (bool waits = has_barriers, backwards = true; waits; backwards = !backwards) {
    waits = resume(backwards ? count - 1 : 0);
    for (unsigned turn = 1; turn < count; ++turn) check(resume(backwards ? count - 1 - turn : turn) == waits);
  }
}

} // namespace

extern "C" void simulated_barrier() {
  fiber* const own = scheduler;
  check(own != nullptr);
  *own = std::move(*own).resume();
  scheduler = own;
}

SimulatedLaunch::SimulatedLaunch(const SimulatedKernel& kernel, unsigned blocks, unsigned threads,
                                 void* const* parameters)
    : kernel_(kernel), blocks_(blocks), threads_(threads) {
  for (std::size_t index = 0; kernel.parameter_sizes[index] != 0; ++index) {
    const auto* const first = static_cast<const std::byte*>(parameters[index]);
    parameters_.emplace_back(first, first + kernel.parameter_sizes[index]);
  }
}

void SimulatedLaunch::run() {
  std::vector<void*> addresses;
  addresses.reserve(parameters_.size());
  for (std::vector<std::byte>& parameter : parameters_) addresses.push_back(parameter.data());
  const std::function<void()> kernel = [&] { kernel_.call(kernel_.function, addresses.data()); };
  simulated_place.threads = threads_;
  // From the last, so that a kernel which counts on their order shows.
  for (simulated_place.block = blocks_; simulated_place.block-- > 0;) run_block(threads_, kernel);
}
