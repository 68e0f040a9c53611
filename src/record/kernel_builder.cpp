#include "src/record/kernel_builder.hpp"

namespace asterism::detail {
namespace {

// This bounds their memory in a program whose batches never recur.
constexpr std::size_t most_fused_kernels = 1024;

portable::FusedRecipe::Member member_for(const Signature& signature) {
  portable::FusedRecipe::Member member{signature.call.recipe, signature.geometry.grid, {}};
  for (const Argument& argument : signature.call.arguments) member.layouts.push_back(argument.layout);
  return member;
}

} // namespace

void KernelBuilder::start(const Machine& machine) {
  if (machine.may_fuse && machine.teams.front().kind != Device::Cpu)
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void KernelBuilder::stop() { thread_ = {}; }

std::shared_ptr<FusedKernel> KernelBuilder::kernel_for(std::span<const Op> members, const portable::DataFlow& flow,
                                                       const Team& device) {
  std::vector<std::uint64_t> signatures;
  for (const Op& op : members) signatures.push_back(op.signature->number);
  Identity identity{device.node, std::move(signatures), flow};
  if (const auto known = kernels_.find(identity); known != kernels_.end()) return known->second;
  if (kernels_.size() >= most_fused_kernels)
    std::erase_if(kernels_, [](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->state() == FusedKernel::State::Unbuilt;
    });
  if (kernels_.size() >= most_fused_kernels) return nullptr;
  std::vector<portable::FusedRecipe::Member> calls;
  for (const Op& op : members) calls.push_back(member_for(*op.signature));
  return kernels_[std::move(identity)] =
             std::make_shared<FusedKernel>(portable::FusedRecipe(std::move(calls), flow), device);
}

void KernelBuilder::build_later(std::shared_ptr<FusedKernel> kernel) {
  {
    const std::lock_guard lock(mutex_);
    due_.push_back(std::move(kernel));
  }
  woken_.notify_one();
}

void KernelBuilder::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (woken_.wait(lock, stop, [&] { return !due_.empty(); }) && !stop.stop_requested()) {
    const std::shared_ptr<FusedKernel> kernel = std::move(due_.front());
    due_.pop_front();
    lock.unlock();
    kernel->build(stop);
    lock.lock();
  }
}

} // namespace asterism::detail
