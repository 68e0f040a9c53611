#pragma once

#include <asterism/detail/folding.hpp>
#include <asterism/detail/scan_body.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// A reproducible scan takes other kernels, which only the calls that ask for one should have to compile.
template <class Op, class Start = Unset, bool Reproducible = false>
class ScanSkeleton : public WithFoldOptions<ScanSkeleton<Op, Start, Reproducible>> {
public:
  ScanSkeleton(Op op, const CallOptions& options, const Start& start)
      : WithFoldOptions<ScanSkeleton>(options), op_(std::move(op)), start_(start) {}

  // Element i becomes the fold of `start` and the elements before i.
  template <class Value>
  [[nodiscard]] ScanSkeleton<Op, Value, Reproducible> exclusive(const Value& start) const {
    return {op_, this->options_, start};
  }

  [[nodiscard]] ScanSkeleton<Op, Start, true> reproducible() const {
    return {op_, made_reproducible(this->options_), start_};
  }

  template <class Out, class In>
  void operator()(Out&& out, const In& in) const {
    using Input = BindingFor<In>;
    using T = typename OutputFor<Out>::Element;
    static_assert(Input::element_wise && !Input::has_regions,
                  "Scan's input must be a container, a part of one, indices(), or a lazy() without regions");
    static_assert(std::is_convertible_v<ParameterOf<Input>, T>,
                  "the input's elements must convert to the output's, in which a scan accumulates");
    static_assert(std::is_invocable_r_v<T, const Op&, const T&, const T&>,
                  "the operator must take two of the output's elements and give one");
    if constexpr (Reproducible || !Dense<std::remove_reference_t<Out>>) {
      Temporary<T, OutputFor<Out>::rank> scanned(selection_of(out).shape().extent);
      if constexpr (Reproducible) scan_by_maps(scanned, in);
      else (*this)(scanned, in);
      map(Identity{}, out, scanned);
    } else {
      // It sees any container as a vector.
      using Scanning =
          ScanBody<T, std::conditional_t<Dense<In>, ElementBinding<typename Input::Element, 1>, Input>, Op>;
      std::optional<T> start;
      if constexpr (is_exclusive) start.emplace(static_cast<T>(start_));
      Call call = make_call("Scan", this->options_, make_recycled<Scanning>(joiner<T>(op_, this->options_), start),
                            describe_all(out, in));
      call.exclusive = is_exclusive;
      submit(std::move(call));
    }
  }

private:
  static constexpr bool is_exclusive = !std::is_same_v<Start, Unset>;

  template <class F, class Out, class... Arguments>
  void map(const F& function, Out&& out, const Arguments&... arguments) const {
    submit_map("Scan", this->options_, function, out, arguments...);
  }

  template <class T, int Rank, class In>
  void scan_by_maps(Temporary<T, Rank>& scanned, const In& in) const {
    map(Identity{}, scanned, in);
    const auto all = flat(scanned);
    if constexpr (is_exclusive) {
      if (all.empty()) return;
      map(Identity{}, slice(all, 1, all.size() - 1), slice(all, 0, all.size() - 1));
      map(Identity{}, slice(all, 0, 1), static_cast<T>(start_));
    }
    scan_pairwise(all);
  }

  // In place: joins neighbours, scans those pairs, and fills in the rest from them.
  template <class T>
  void scan_pairwise(const Slice<T, 1, true>& all) const {
    const std::size_t size = all.size();
    if (size < 2) return;
    const auto odd = strided(slice(all, 1, size - 1), 2);
    const auto later_even = strided(slice(all, 2, size - 2), 2);
    Temporary<T, 1> pairs({size / 2});
    map(op_, pairs, strided(slice(all, 0, size - 1), 2), odd);
    scan_pairwise(flat(pairs));
    map(Identity{}, odd, pairs);
    map(op_, later_even, slice(pairs, 0, later_even.size()), later_even);
  }

  Op op_;
  Start start_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Scan(op)(out, in) sets each element of `out` to the fold of `in` up to and including it, in row-major order.
// `op` must be associative. It sees real operands only, in order. `out` may be `in`.
template <class Op>
[[nodiscard]] detail::ScanSkeleton<Op> Scan(Op op) {
  return {std::move(op), {}, {}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
