// For programs that mpirun may start. In a single process all of this works too, with one rank.
#pragma once

#include <asterism/detail/job_set.hpp>
#include <asterism/detail/ranks.hpp>

namespace asterism::cluster {

[[nodiscard]] std::size_t rank();
[[nodiscard]] std::size_t size();

// A host view of the rows that this rank owns. Its indices count from the first of them.
template <class T, int Rank>
class LocalView : public HostView<T, Rank> {
public:
  LocalView(const detail::Selection& all, detail::HostAccess access)
      : LocalView(all, detail::open_own_rows(all, access), detail::own_rows_of(all)) {}

  // Of the container's first axis.
  [[nodiscard]] std::size_t first_row() const { return own_.first; }
  [[nodiscard]] std::size_t rows() const { return own_.count; }

private:
  LocalView(const detail::Selection& all, const std::shared_ptr<void>& open, const detail::OwnRows& own)
      : HostView<T, Rank>(
            {open, open ? static_cast<std::remove_const_t<T>*>(open.get()) + all.sliced(own.first, own.count).first()
                        : nullptr},
            all.sliced(own.first, own.count).shape()),
        own_(own) {}

  detail::OwnRows own_;
};

// All ranks call these two. Until the view is closed, the container can have no other use.
template <detail::Dense X>
[[nodiscard]] LocalView<const typename X::value_type, X::rank> read_local(const X& container) {
  return {selection_of(container), detail::HostAccess::Read};
}

template <class X, class Plain = std::remove_reference_t<X>>
  requires detail::Dense<Plain>
[[nodiscard]] LocalView<typename Plain::value_type, Plain::rank> write_local(X&& container) {
  static_assert(detail::is_writable<Plain>, "write_local() takes a container that is not const");
  return {selection_of(container), detail::HostAccess::Write};
}

// All ranks call it. `root` gets the elements of the container or slice, and the others get none.
template <detail::Dense X>
[[nodiscard]] std::vector<typename X::value_type> gather(const X& container, std::size_t root = 0) {
  using T = typename X::value_type;
  const detail::Selection all = selection_of(container);
  const std::shared_ptr<void> open = detail::open_on_rank(all, root);
  if (!open) return {};
  const T* const first = static_cast<const T*>(open.get()) + all.first();
  return std::vector<T>(first, first + all.shape().size());
}

// All ranks call it. Rank 0 alone runs the function, which may use any container, and all get its result.
template <class F>
auto once(F&& function) {
  using Result = decltype(detail::result_or_nothing(function));
  static_assert(detail::can_travel<Result>(), "once() gives its result to all ranks, so that must be a number, a "
                                              "plain struct, a container, or a standard collection of those");
  if (!detail::is_collective()) return std::invoke(function);
  detail::Outcome<Result> outcome;
  const auto set = detail::make_job_set({.name = "once"}, detail::JobsRun::OnFirstRank);
  set->add([&] { outcome.value.emplace(detail::result_or_nothing(function)); }, outcome.packer());
  set->close();
  outcome.take(set->finish_oldest());
  if constexpr (!std::is_void_v<std::invoke_result_t<F&>>) return Result(std::move(*outcome.value));
}

} // namespace asterism::cluster
