#pragma once

#include <asterism/detail/call.hpp>

#include <string_view>

namespace asterism::detail {

// Stands for a value that the user has not given.
struct Unset {};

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

private:
  friend Self;
  explicit WithCallOptions(CallOptions options) : options_(std::move(options)) {}

  template <class Change>
  [[nodiscard]] Self changed(const Change& change) const {
    Self copy = static_cast<const Self&>(*this);
    change(copy.options_);
    return copy;
  }

  CallOptions options_;
};

} // namespace asterism::detail
