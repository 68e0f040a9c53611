#include "src/record/kernel_builder.hpp"

#include "src/running.hpp"

#include <cstdlib>

namespace asterism::detail {
namespace {

// This bounds their memory in a program whose batches never recur.
constexpr std::size_t most_fused_kernels = 1024;

portable::FusedRecipe::Member member_for(const Signature& signature) {
  portable::FusedRecipe::Member member{signature.call.recipe, signature.geometry.grid, {}};
  for (const Argument& argument : signature.call.arguments) member.layouts.push_back(argument.layout);
  // Only a stencil over several axes has wide loads, so one kernel serves a vector's slices at any offset.
  if (member.recipe->rank == 1) member.grid.is_misaligned = 0;
  return member;
}

// Signatures would tell too many apart: they differ for each offset of a slice, and are made anew from time to time.
std::string bytes_of(const std::vector<portable::FusedRecipe::Member>& members) {
  std::string bytes;
  const auto add = [&]<class T>(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const portable::FusedRecipe::Member& member : members) {
    add(reinterpret_cast<std::uintptr_t>(member.recipe));
    add(member.grid);
    std::ranges::for_each(member.layouts, add);
  }
  return bytes;
}

} // namespace

void KernelBuilder::start(const Machine& machine) {
  if (machine.may_fuse && machine.teams.front().kind != Device::Cpu)
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void KernelBuilder::stop() { thread_ = {}; }

void KernelBuilder::stop_early_at_exit() const {
  if (unfinished_ == 0) return;
  std::atexit([] {
    if (workers_are_running()) kernel_builder().stop();
  });
}

std::shared_ptr<FusedKernel> KernelBuilder::kernel_for(std::span<const Op> members, const portable::DataFlow& flow,
                                                       const Team& device) {
  std::vector<portable::FusedRecipe::Member> calls;
  for (const Op& op : members) calls.push_back(member_for(*op.signature));
  const bool is_commutative = members.back().body->is_commutative();
  Identity identity{device.node, bytes_of(calls) + (is_commutative ? 'c' : 'o'), flow};
  if (const auto known = kernels_.find(identity); known != kernels_.end()) return known->second;
  // Calls on their own, whose shapes may change at every step, leave room for those that are fused.
  const std::size_t most = members.size() > 1 ? most_fused_kernels : most_fused_kernels / 2;
  if (kernels_.size() >= most)
    std::erase_if(kernels_, [](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->state() == FusedKernel::State::Unbuilt;
    });
  if (kernels_.size() >= most) return nullptr;
  return kernels_[std::move(identity)] =
             std::make_shared<FusedKernel>(portable::FusedRecipe(std::move(calls), flow, is_commutative), device);
}

void KernelBuilder::build_later(std::shared_ptr<FusedKernel> kernel) {
  {
    const std::lock_guard lock(mutex_);
    due_.push_back(std::move(kernel));
    ++unfinished_;
  }
  woken_.notify_one();
}

void KernelBuilder::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (woken_.wait(lock, stop, [&] { return !due_.empty(); }) && !stop.stop_requested()) {
    // The latest first, since the loop that an earlier one was for may have ended.
    const std::shared_ptr<FusedKernel> kernel = std::move(due_.back());
    due_.pop_back();
    lock.unlock();
    stop_early_at_exit();
    kernel->build(stop);
    --unfinished_;
    lock.lock();
  }
}

} // namespace asterism::detail
