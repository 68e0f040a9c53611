#include "src/plan/kernel_groups.hpp"

#include "schedulers/tuning.hpp"
#include "src/plan/obstacles.hpp"

#include <cmath>

namespace asterism::detail {
namespace {

using KernelArgument = KernelProfile::Argument;
using portable::DataFlow;

constexpr std::size_t parameter_bytes_of_a_buffer = 16;

// The calls, and how long what each writes is needed.
class Lifetimes {
public:
  Lifetimes(std::span<const KernelProfile> profiles, std::span<const BatchCall> calls,
            const std::vector<bool>& is_dropped)
      : profiles_(profiles), calls_(calls), needed_before_(calls.size()), writes_(is_dropped.size()) {
    struct Future {
      std::size_t needed_before;
      ByteRange replaced; // after that
    };
    std::vector<Future> futures;
    futures.reserve(is_dropped.size());
    for (const bool dropped : is_dropped) futures.push_back({dropped ? 0 : SIZE_MAX, {0, SIZE_MAX}});
    for (std::size_t call = calls.size(); call-- > 0;) {
      for (const KernelArgument& argument : profile_of(call).arguments) {
        const Future& future = futures[container_of(call, argument)];
        const bool is_replaced = hull_of(future.replaced, argument.reach) == future.replaced;
        needed_before_[call].push_back(is_replaced ? future.needed_before : SIZE_MAX);
        if (argument.written) ++writes_[container_of(call, argument)];
      }
      for (const KernelArgument& argument : profile_of(call).arguments) {
        Future& future = futures[container_of(call, argument)];
        if (argument.replaces_its_reach) future = {0, argument.reach};
        else future.needed_before = std::max(future.needed_before, call + 1);
      }
    }
  }

  [[nodiscard]] std::span<const BatchCall> calls() const { return calls_; }
  [[nodiscard]] const KernelProfile& profile_of(std::size_t call) const { return profiles_[calls_[call].profile]; }
  [[nodiscard]] std::size_t container_of(std::size_t call, const KernelArgument& argument) const {
    return calls_[call].containers[argument.operand];
  }
  // No call from this one on needs what that output is given.
  [[nodiscard]] std::size_t needed_before(std::size_t call, const KernelArgument& output) const {
    return needed_before_[call][static_cast<std::size_t>(&output - profile_of(call).arguments.data())];
  }
  [[nodiscard]] std::size_t writes_to(std::size_t container) const { return writes_[container]; }

private:
  std::span<const KernelProfile> profiles_;
  std::span<const BatchCall> calls_;
  std::vector<std::vector<std::size_t>> needed_before_;
  std::vector<std::size_t> writes_;
};

bool are_the_same_elements(const KernelArgument& a, const KernelArgument& b) {
  return a.is_pointwise && b.is_pointwise && a.first_byte == b.first_byte && a.element == b.element;
}

// Grows a group by one call after another.
class KernelGrouper {
public:
  KernelGrouper(const Lifetimes& batch, std::size_t first_call) : batch_(batch), group_{first_call} {}

  // Adds the next call, or says why not. It is then of no further use.
  std::string_view grow() {
    const std::size_t call = group_.end_call();
    const KernelProfile& profile = batch_.profile_of(call);
    if (!profile.obstacle.empty()) return profile.obstacle;
    if (group_.calls > 0) {
      const KernelProfile& before = batch_.profile_of(call - 1);
      if (before.folds) return obstacle::after_a_fold;
      if (before.positions != profile.positions) return obstacle::other_shape;
    }
    for (const KernelArgument& argument : profile.arguments)
      if (argument.read && !add_read(argument)) return obstacle::other_positions;
    for (const KernelArgument& argument : profile.arguments)
      if (argument.written && !add_write(argument)) return obstacle::other_positions;
    value_bytes_ += profile.value_bytes;
    if (is_full()) return obstacle::kernel_is_full;
    ++group_.calls;
    return {};
  }

  // In bytes.
  [[nodiscard]] double cost() const {
    double bytes = tuning::bytes_worth_a_launch;
    for (const Access& buffer : loaded_) bytes += real(buffer.argument->reach.size());
    for (const Write& write : writes_) {
      if (!is_stored(write)) continue;
      const double size = real(write.argument->reach.size());
      // It may have to be copied back, once for the whole batch.
      const double copy = (2 * size + tuning::bytes_worth_a_launch) / real(batch_.writes_to(write.container));
      bytes += size + (write.needs_a_second_buffer ? copy : 0);
    }
    return bytes;
  }

  KernelGroup finish() && {
    for (const Access& buffer : loaded_) group_.buffers.push_back({buffer.container, buffer.argument->first_byte});
    for (const Write& write : writes_) {
      if (!is_stored(write)) continue;
      const std::size_t in_place = buffer_of(write);
      const bool is_new = write.needs_a_second_buffer || in_place == loaded_.size();
      group_.flow.stores.push_back({write.output, is_new ? group_.buffers.size() : in_place});
      if (is_new) group_.buffers.push_back({write.container, write.argument->first_byte, write.needs_a_second_buffer});
    }
    group_.flow.buffers = group_.buffers.size();
    return std::move(group_);
  }

private:
  struct Access {
    std::size_t container;
    const KernelArgument* argument;
  };

  // The latest to its container.
  struct Write : Access {
    DataFlow::Argument output;
    bool needs_a_second_buffer;
  };

  [[nodiscard]] Access access_by(const KernelArgument& argument) const {
    return {batch_.container_of(group_.end_call(), argument), &argument};
  }

  [[nodiscard]] std::size_t buffer_of(const Access& access) const {
    const auto found = std::ranges::find_if(loaded_, [&](const Access& buffer) {
      return buffer.container == access.container && buffer.argument->first_byte == access.argument->first_byte;
    });
    return static_cast<std::size_t>(found - loaded_.begin());
  }

  bool add_read(const KernelArgument& argument) {
    const Access access = access_by(argument);
    const DataFlow::Argument own{group_.calls, argument.index};
    if (const auto write = std::ranges::find(writes_, access.container, &Write::container); write != writes_.end()) {
      group_.flow.forwards.push_back({own, write->output});
      return are_the_same_elements(argument, *write->argument);
    }
    const std::size_t buffer = buffer_of(access);
    if (buffer == loaded_.size()) loaded_.push_back(access);
    group_.flow.loads.push_back({own, buffer});
    loads_.push_back(access);
    return true;
  }

  bool add_write(const KernelArgument& argument) {
    const Access access = access_by(argument);
    const DataFlow::Argument own{group_.calls, argument.index};
    if (const auto write = std::ranges::find(writes_, access.container, &Write::container); write != writes_.end()) {
      const bool is_the_same = are_the_same_elements(argument, *write->argument);
      *write = {access, own, write->needs_a_second_buffer};
      return is_the_same;
    }
    const bool is_read_elsewhere = std::ranges::any_of(loads_, [&](const Access& load) {
      return load.container == access.container && !are_the_same_elements(argument, *load.argument);
    });
    writes_.push_back({access, own, is_read_elsewhere});
    return !is_read_elsewhere || (argument.is_pointwise && argument.is_whole_container);
  }

  // A loop's steps stay apart, so that it needs few kernels however its batches fall.
  [[nodiscard]] bool is_full() const {
    const BatchCall& next = batch_.calls()[group_.end_call()];
    return group_.calls == tuning::most_fused_calls ||
           value_bytes_ + parameter_bytes_of_a_buffer * (loaded_.size() + writes_.size()) >
               tuning::most_fused_parameter_bytes ||
           std::ranges::any_of(batch_.calls().subspan(group_.first_call, group_.calls), [&](const BatchCall& member) {
             return member.profile == next.profile && member.containers == next.containers;
           });
  }

  [[nodiscard]] bool is_stored(const Write& write) const {
    return group_.calls == 1 || !write.argument->is_pointwise ||
           batch_.needed_before(group_.first_call + write.output.member, *write.argument) > group_.end_call();
  }

  const Lifetimes& batch_;
  KernelGroup group_;
  std::vector<Access> loads_;
  std::vector<Access> loaded_; // the first of those from each buffer
  std::vector<Write> writes_;
  std::size_t value_bytes_ = 0;
};

// The best way on from a call, if a kernel starts there.
struct Onward {
  double cost = 0;
  std::size_t calls = 1;       // of that kernel
  double cost_alone = 0;       // of the call
  std::string_view obstacle{}; // to one more
};

Onward best_from(const Lifetimes& batch, std::size_t first, std::span<const Onward> later) {
  Onward best{HUGE_VAL};
  KernelGrouper grouper(batch, first);
  for (std::size_t calls = 1; first + calls <= batch.calls().size(); ++calls) {
    const std::string_view why_not = grouper.grow();
    if (!why_not.empty() && calls == 1) return {later[first + 1].cost, 1, 0, why_not};
    if (!why_not.empty() && best.calls + 1 == calls) best.obstacle = why_not;
    if (!why_not.empty()) break;
    const double own = grouper.cost();
    if (calls == 1) best.cost_alone = own;
    if (const double cost = own + later[first + calls].cost; cost <= best.cost)
      best = {cost, calls, best.cost_alone, obstacle::better_with_next};
  }
  return best;
}

// What it reads and writes is as safe as in its usual kernel.
KernelGroup group_of_one(const Lifetimes& batch, std::size_t call) {
  KernelGroup group{.first_call = call, .calls = 1, .saving = tuning::saving_of_constants};
  for (const KernelArgument& argument : batch.profile_of(call).arguments) {
    const KernelGroup::Buffer buffer{batch.container_of(call, argument), argument.first_byte};
    auto found = std::ranges::find(group.buffers, buffer);
    if (found == group.buffers.end()) found = group.buffers.insert(found, buffer);
    const DataFlow::InBuffer use{{0, argument.index}, static_cast<std::size_t>(found - group.buffers.begin())};
    if (argument.read) group.flow.loads.push_back(use);
    if (argument.written) group.flow.stores.push_back(use);
  }
  group.flow.buffers = group.buffers.size();
  return group;
}

} // namespace

KernelGroups group_into_kernels(std::span<const KernelProfile> profiles, std::span<const BatchCall> calls,
                                const std::vector<bool>& is_dropped) {
  const Lifetimes batch(profiles, calls, is_dropped);
  std::vector<Onward> onward(calls.size() + 1);
  for (std::size_t first = calls.size(); first-- > 0;) onward[first] = best_from(batch, first, onward);

  KernelGroups result{{}, std::vector<std::string_view>(calls.size())};
  for (std::size_t first = 0; first < calls.size(); first += onward[first].calls) {
    const std::size_t end = first + onward[first].calls;
    if (end < calls.size()) result.obstacles[end] = onward[first].obstacle;
    if (end == first + 1) {
      if (batch.profile_of(first).gains_from_constants) result.groups.push_back(group_of_one(batch, first));
      continue;
    }
    KernelGrouper grouper(batch, first);
    double apart = 0;
    for (std::size_t call = first; call < end; ++call) {
      grouper.grow();
      apart += onward[call].cost_alone;
    }
    const double saving = 1 - grouper.cost() / apart;
    result.groups.push_back(std::move(grouper).finish());
    result.groups.back().saving = saving;
  }
  return result;
}

} // namespace asterism::detail
