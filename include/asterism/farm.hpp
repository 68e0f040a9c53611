// The task-parallel skeleton. A job is ordinary code on an ordinary thread, and may call any skeleton or another farm.
#pragma once

#include <asterism/detail/job_set.hpp>

#include <deque>
#include <ranges>
#include <string_view>
#include <tuple>

namespace asterism {
namespace detail {

template <class Worker>
class FarmSkeleton {
public:
  explicit FarmSkeleton(Worker worker) : worker_(std::move(worker)) {}

  // Shown in reports and errors.
  [[nodiscard]] FarmSkeleton name(std::string_view name) const {
    return changed([&](FarmOptions& options) { options.name = name; });
  }

  // Restricts the jobs' calls to that kind of worker, unless they have an .on() or a .split() of their own.
  [[nodiscard]] FarmSkeleton on(Device kind) const {
    return changed([&](FarmOptions& options) { options.device = kind; });
  }

  // The most jobs that have started and not ended. In a stream, the most items between the source and the sink.
  [[nodiscard]] FarmSkeleton in_flight(std::integral auto jobs) const {
    return changed([&](FarmOptions& options) { options.in_flight = static_cast<long long>(jobs); });
  }

  // A std::vector of the results in the order of the items, or nothing if the worker returns nothing.
  template <std::ranges::input_range Items>
  auto operator()(Items&& items) const {
    using Reference = std::ranges::range_reference_t<Items>;
    // An item that the range does not keep is moved into its job.
    constexpr bool lasts = std::ranges::forward_range<Items> && std::is_lvalue_reference_v<Reference>;
    using Item = std::conditional_t<lasts, Reference, std::ranges::range_value_t<Items>>;
    std::vector<ResultFor<Item>> results;
    const auto keep = [&](ResultFor<Item>&& result) { results.push_back(std::move(result)); };
    {
      Flight<Item, decltype(keep)> flight(*this, keep);
      for (auto&& item : items) flight.add(static_cast<Item>(std::forward<decltype(item)>(item)), !lasts);
      flight.finish();
    }
    if constexpr (!std::is_void_v<std::invoke_result_t<const Worker&, Item>>) return results;
  }

  template <class Item>
  auto operator()(std::initializer_list<Item> items) const {
    return (*this)(std::span(items));
  }

  // source() gives a std::optional, which is empty at the end. sink(result) gets the results in order. Both run on the
  // calling thread.
  template <class Source, class Sink>
  void stream(Source&& source, Sink&& sink) const {
    Flight<typename std::invoke_result_t<Source&>::value_type, std::remove_reference_t<Sink>> flight(*this, sink);
    while (auto item = source()) flight.add(std::move(*item), true);
    flight.finish();
  }

  template <class Source>
  void stream(Source&& source) const {
    stream(std::forward<Source>(source), [](const auto& /*result*/) {});
  }

private:
  template <class Item>
  using ResultFor = decltype(result_or_nothing(std::declval<const Worker&>(), std::declval<Item>()));

  // The items that have been taken and whose results have not been passed on.
  template <class Item, class Sink>
  class Flight {
    static_assert(std::is_invocable_v<const Worker&, Item>, "the worker must take an item, and must not be mutable");

  public:
    Flight(const FarmSkeleton& farm, Sink& sink)
        : worker_(&farm.worker_), sink_(&sink), set_(make_job_set(farm.options_, jobs_that_give<ResultFor<Item>>)) {}

    void add(Item&& item, bool is_bounded) {
      Entry& entry = entries_.emplace_back(Entry{std::forward<Item>(item)});
      set_->add([worker = worker_,
                 &entry] { entry.result.value.emplace(result_or_nothing(*worker, std::forward<Item>(entry.item))); },
                entry.result.packer());
      while (is_bounded && (set_->is_full() || set_->oldest_has_ended())) pass_on_oldest();
    }

    void finish() {
      set_->close();
      while (!entries_.empty()) pass_on_oldest();
    }

  private:
    struct Entry {
      Item item;
      Outcome<ResultFor<Item>> result{};
    };

    void pass_on_oldest() {
      entries_.front().result.take(set_->finish_oldest());
      (*sink_)(std::move(*entries_.front().result.value));
      entries_.pop_front();
    }

    const Worker* worker_;
    Sink* sink_;
    std::deque<Entry> entries_;
    std::unique_ptr<JobSet> set_; // it goes first, since its jobs use the entries
  };

  template <class Change>
  [[nodiscard]] FarmSkeleton changed(const Change& change) const {
    FarmSkeleton copy = *this;
    change(copy.options_);
    return copy;
  }

  Worker worker_;
  FarmOptions options_;
};

} // namespace detail

// Farm(worker)(items) runs worker(item) for each item, side by side, and waits for them and their calls. If jobs throw,
// the caller gets the exception of the first such item.
template <class Worker>
[[nodiscard]] detail::FarmSkeleton<Worker> Farm(Worker worker) {
  return detail::FarmSkeleton<Worker>(std::move(worker));
}

// Runs unlike jobs side by side, and gives a tuple of their results.
template <class... Jobs>
auto farm(Jobs&&... jobs) {
  static_assert((std::is_invocable_v<Jobs&> && ...), "a job of farm() takes no parameter");
  std::tuple<detail::Outcome<decltype(detail::result_or_nothing(jobs))>...> results;
  return std::apply(
      [&](auto&... result) {
        const auto set = detail::make_job_set({}, detail::jobs_that_give<decltype(detail::result_or_nothing(jobs))...>);
        (set->add([&job = jobs, &slot = result.value] { slot.emplace(detail::result_or_nothing(job)); },
                  result.packer()),
         ...);
        set->close();
        (result.take(set->finish_oldest()), ...);
        return std::tuple<decltype(detail::result_or_nothing(jobs))...>(std::move(*result.value)...);
      },
      results);
}

} // namespace asterism
