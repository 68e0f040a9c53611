#pragma once

#include <asterism/detail/map_body.hpp>
#include <asterism/detail/options.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F>
class MapSkeleton : public WithCallOptions<MapSkeleton<F>> {
public:
  explicit MapSkeleton(F function) : WithCallOptions<MapSkeleton>({}), function_(std::move(function)) {}

  template <class Out, class... Arguments>
  void operator()(Out&& out, const Arguments&... arguments) const {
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
