// Keeps the fused kernels, and has a thread build them so that no call waits for one.
#pragma once

#include "src/record/fused_kernel.hpp"
#include "src/record/op.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

namespace asterism::detail {

class KernelBuilder {
public:
  void start(const Machine& machine);
  // A compiler must not be at work while the program's static objects are destroyed. Nothing is built afterwards.
  void stop();
  // If it is at work, exit() is to stop it before it destroys any static object that there is by now. The main thread
  // does not need this, since its own end stops the builder.
  void stop_early_at_exit() const;

  // Null if there are too many. Needs the submission mutex.
  std::shared_ptr<FusedKernel> kernel_for(std::span<const Op> members, const portable::DataFlow& flow,
                                          const Team& device);
  void build_later(std::shared_ptr<FusedKernel> kernel);

private:
  // The device's node, and all that the source depends on.
  using Identity = std::tuple<unsigned, std::string, portable::DataFlow>;

  void run(const std::stop_token& stop);

  std::map<Identity, std::shared_ptr<FusedKernel>> kernels_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::deque<std::shared_ptr<FusedKernel>> due_;
  std::atomic<std::size_t> unfinished_ = 0;
  std::jthread thread_;
};

KernelBuilder& kernel_builder();

} // namespace asterism::detail
