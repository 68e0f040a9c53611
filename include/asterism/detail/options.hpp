#pragma once

#include <asterism/detail/call.hpp>

#include <string_view>

namespace asterism::detail {

// Stands for a value that the user has not given.
struct Unset {};

template <class Self>
class WithFoldOptions;

// The options of every skeleton. Each returns a changed copy.
template <class Self>
class WithCallOptions {
public:
  // Shown in reports, traces and errors.
  [[nodiscard]] Self name(std::string_view name) const {
    return changed([&](CallOptions& options) { options.name = name; });
  }

  // Runs on that kind of worker only. The call throws if no such worker can run it.
  [[nodiscard]] Self on(Device kind) const {
    return changed([&](CallOptions& options) { options.device = kind; });
  }

  // Gives each kind of worker a fixed share, in place of the planner's. The call throws if one cannot take its share.
  [[nodiscard]] Self split(const Split& shares) const {
    return changed([&](CallOptions& options) { options.split = shares; });
  }

  // Promises that what a plain callable refers to outlives the call's tasks, so that the call can return at once.
  [[nodiscard]] Self async() const {
    return changed([](CallOptions& options) { options.async = true; });
  }

  // Makes + - * / give the same bits on every device and for every cut: a fixed tree, and no fused multiply-add.
  [[nodiscard]] Self reproducible() const {
    return changed([](CallOptions& options) { options.reproducible = true; });
  }

private:
  friend Self;
  friend WithFoldOptions<Self>;
  explicit WithCallOptions(CallOptions options) : options_(std::move(options)) {}

  template <class Change>
  [[nodiscard]] Self changed(const Change& change) const {
    Self copy = static_cast<const Self&>(*this);
    change(copy.options_);
    return copy;
  }

  CallOptions options_;
};

// The options of the skeletons that have an operator.
template <class Self>
class WithFoldOptions : public WithCallOptions<Self> {
public:
  // Allows the operands to be taken in any order, which is faster.
  [[nodiscard]] Self commutative() const {
    return this->changed([](CallOptions& options) { options.commutative = true; });
  }

private:
  friend Self;
  explicit WithFoldOptions(const CallOptions& options) : WithCallOptions<Self>(options) {}
};

inline CallOptions made_reproducible(CallOptions options) {
  options.reproducible = true;
  return options;
}

} // namespace asterism::detail
