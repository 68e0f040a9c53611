#pragma once

#include <asterism/detail/bodies.hpp>
#include <asterism/detail/options.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F, class Out, class... Arguments>
void submit_map(const char* skeleton, const CallOptions& options, const F& function, Out& out,
                const Arguments&... arguments) {
  static_assert(is_output<Out>, "the first argument is the output: a container that is not const, or flat() of one");
  using Output = BindingFor<Out>;
  using T = typename Output::Element;
  constexpr bool callable = std::is_invocable_v<const F&, ParameterOf<BindingFor<Arguments>>...>;
  static_assert(callable, "the function must take one parameter for each argument after the output, in order, "
                          "and must not be mutable");
  if constexpr (callable) {
    using Returned = std::invoke_result_t<const F&, ParameterOf<BindingFor<Arguments>>...>;
    static_assert(std::is_convertible_v<Returned, T>, "the function's result must convert to the output's elements");
    using Applied = Application<T, Output::rank, F, BindingFor<Arguments>...>;
    submit({skeleton,
            MapBody<Applied>::recipe(),
            std::make_shared<MapBody<Applied>>(Applied(function)),
            options,
            Output::describe(out),
            {BindingFor<Arguments>::describe(arguments)...},
            Applied::Traits::may_refer_to_caller && !options.async});
  }
}

template <class F>
class MapSkeleton : public WithCallOptions<MapSkeleton<F>> {
public:
  explicit MapSkeleton(F function) : WithCallOptions<MapSkeleton>({}), function_(std::move(function)) {}

  template <class Out, class... Arguments>
  void operator()(Out&& out, const Arguments&... arguments) const { // NOLINT(cppcoreguidelines-missing-std-forward)
    submit_map("Map", this->options_, function_, out, arguments...);
  }

private:
  F function_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Map(f)(out, args...) sets each element of `out` to f of the arguments at its position.
// `out` may be any of the arguments too: it then acts as if that had been copied first.
template <class F>
[[nodiscard]] detail::MapSkeleton<F> Map(F function) {
  return detail::MapSkeleton<F>(std::move(function));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
