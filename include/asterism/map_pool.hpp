#pragma once

#include <asterism/map.hpp>

namespace asterism {
namespace detail {

template <class T, int Rank>
struct PoolsOf {
  Selection selection;
  PoolOptions options;
};

template <class T, int Rank>
struct Binding<PoolsOf<T, Rank>> : BindingOf<ArgumentKind::Pool, T, Rank> {
  static void describe(const PoolsOf<T, Rank>& pools, ArgumentList& into) {
    add_argument(into, pools.selection).pool = pools.options;
  }
  template <Device>
  static PoolReader<T, Rank> reader(const Argument* argument, void* const* data) {
    return {Binding::elements(data), argument->layout};
  }
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F>
class MapPoolSkeleton : public WithCallOptions<MapPoolSkeleton<F>> {
public:
  explicit MapPoolSkeleton(F function) : WithCallOptions<MapPoolSkeleton>({}), function_(std::move(function)) {}

  // These two take one number for each axis. Without a stride, the windows lie side by side.
  template <std::integral... Extents>
  [[nodiscard]] MapPoolSkeleton window(Extents... extents) const {
    MapPoolSkeleton changed = *this;
    changed.pool_.window = for_each_axis(extents...);
    return changed;
  }

  template <std::integral... Steps>
  [[nodiscard]] MapPoolSkeleton stride(Steps... steps) const {
    MapPoolSkeleton changed = *this;
    changed.pool_.stride = for_each_axis(steps...);
    return changed;
  }

  template <class Out, Dense In, class... Arguments>
  void operator()(Out&& out, const In& in, const Arguments&... arguments) const {
    submit_map("MapPool", this->options_, function_, out,
               PoolsOf<typename In::value_type, In::rank>{selection_of(in), pool_}, arguments...);
  }

private:
  F function_;
  PoolOptions pool_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// MapPool(f).window(...)(out, in, args...) is a Map whose function first receives a window of `in`. Along each axis,
// `out` has one element for each window that fits.
template <class F>
[[nodiscard]] detail::MapPoolSkeleton<F> MapPool(F function) {
  return detail::MapPoolSkeleton<F>(std::move(function));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
