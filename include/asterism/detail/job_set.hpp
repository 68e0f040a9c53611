// The compiled half of a farm.
#pragma once

#include <asterism/detail/call.hpp>

#include <functional>
#include <variant>

namespace asterism::detail {

struct FarmOptions {
  std::string name;
  std::optional<Device> device{};
  std::optional<long long> in_flight{};
};

// The jobs of one call of a farm. They start in the order in which they were added. Only its maker's thread may use it.
class JobSet {
public:
  JobSet() = default;
  JobSet(const JobSet&) = delete;
  JobSet& operator=(const JobSet&) = delete;
  // Drops the jobs that have not started, and waits for the others.
  virtual ~JobSet() = default;

  // `pack` gives the result of a job that has run, if other ranks need it.
  virtual void add(std::function<void()> job, std::function<Parcel()> pack) = 0;
  // Says that no further job will come, so that the caller has nothing better to do than to run some itself.
  virtual void close() = 0;

  // Whether as many jobs as may be in flight have been added and not finished, or one has failed.
  [[nodiscard]] virtual bool is_full() const = 0;
  [[nodiscard]] virtual bool oldest_has_ended() = 0;
  // Waits for the oldest job and its calls, and throws what it threw. No job starts once one has failed. It gives the
  // result if that was packed.
  virtual std::optional<Parcel> finish_oldest() = 0;
};

// Where several ranks call a farm together.
enum class JobsRun { OnAnyRank, OnFirstRank, OnEveryRank };

template <class... Results>
inline constexpr JobsRun jobs_that_give = (can_travel<Results>() && ...) ? JobsRun::OnAnyRank : JobsRun::OnEveryRank;

std::unique_ptr<JobSet> make_job_set(const FarmOptions& options, JobsRun where);

// A job that returns nothing gives std::monostate.
template <class F, class... Item>
auto result_or_nothing(F& job, Item&&... item) {
  if constexpr (std::is_void_v<std::invoke_result_t<F&, Item...>>) {
    std::invoke(job, std::forward<Item>(item)...);
    return std::monostate();
  } else {
    return std::invoke(job, std::forward<Item>(item)...);
  }
}

// A job's result, from this rank or another.
template <class Result>
struct Outcome {
  std::optional<Result> value{};

  std::function<Parcel()> packer() {
    if constexpr (can_travel<Result>()) return [this] { return detail::packed(*value); };
    else return {};
  }

  void take([[maybe_unused]] const std::optional<Parcel>& parcel) {
    if constexpr (can_travel<Result>())
      if (parcel) value.emplace(unpacked<Result>(*parcel));
  }
};

} // namespace asterism::detail
