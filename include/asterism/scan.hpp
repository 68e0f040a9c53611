#pragma once

#include <asterism/detail/bodies.hpp>
#include <asterism/detail/options.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Op, class Start = Unset>
class ScanSkeleton : public WithCallOptions<ScanSkeleton<Op, Start>> {
public:
  ScanSkeleton(Op op, const CallOptions& options, const Start& start)
      : WithCallOptions<ScanSkeleton>(options), op_(std::move(op)), start_(start) {}

  // Element i becomes the fold of `start` and the elements before i.
  template <class Value>
  [[nodiscard]] ScanSkeleton<Op, Value> exclusive(const Value& start) const {
    return {op_, this->options_, start};
  }

  // Allows the total of a stretch to be taken in any order, which is faster.
  [[nodiscard]] ScanSkeleton commutative() const {
    return this->changed([](CallOptions& options) { options.commutative = true; });
  }

  template <class Out, class In>
  void operator()(Out&& out, const In& in) const { // NOLINT(cppcoreguidelines-missing-std-forward)
    static_assert(is_output<std::remove_reference_t<Out>>,
                  "the first argument is the output: a container that is not const, or flat() of one");
    using Output = BindingFor<Out>;
    using Input = BindingFor<In>;
    using T = typename Output::Element;
    static_assert(Input::kind == ArgumentKind::Element, "Scan's input must be a container, or flat() of one");
    static_assert(std::is_convertible_v<typename Input::Element, T>,
                  "the input's elements must convert to the output's, in which a scan accumulates");
    static_assert(std::is_invocable_r_v<T, const Op&, const T&, const T&>,
                  "the operator must take two of the output's elements and give one");
    using Scanning = ScanBody<T, ElementBinding<typename Input::Element, 1>, Op>;
    CallOptions options = this->options_;
    options.commutative |= Scanning::OpTraits::builtin;
    std::optional<T> start;
    if constexpr (!std::is_same_v<Start, Unset>) start.emplace(static_cast<T>(start_));
    submit({"Scan",
            Scanning::recipe(),
            std::make_shared<Scanning>(op_, options.commutative, start),
            options,
            Output::describe(out),
            {Input::describe(in)},
            Scanning::OpTraits::may_refer_to_caller && !options.async,
            start.has_value()});
  }

private:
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
