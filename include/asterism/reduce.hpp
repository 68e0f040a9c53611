#pragma once

#include <asterism/map_reduce.hpp>

namespace asterism {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// Reduce(op)(in) folds the elements of `in`, in row-major order, under the rules and options of MapReduce.
template <class Op>
[[nodiscard]] detail::MapReduceSkeleton<detail::Identity, Op> Reduce(Op op) {
  return MapReduce(detail::Identity{}, std::move(op));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
