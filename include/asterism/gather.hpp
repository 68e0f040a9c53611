// Moves elements to or from the places that an index gives. A place is a flat index, and one out of range fails the
// call.
#pragma once

#include <asterism/detail/qualified.hpp>
#include <asterism/detail/steps.hpp>

namespace asterism {
namespace detail {

ASTERISM_DETAIL_GENERIC((class I, class T, class U), size_t, gather_one,
                        (I index, size_t position, Vec<T> in, Shared<U> out), {
                          if ((uint64_t)index >= in.size) return 1;
                          out.data[position] = (U)in((uint64_t)index);
                          return 0;
                        });

ASTERISM_DETAIL_GENERIC((class I, class T, class U), size_t, scatter_number,
                        (I index, T value, size_t size, Shared<U> out), {
                          if ((uint64_t)index >= size) return 1;
                          store_relaxed(out.data + (uint64_t)index, (U)value);
                          return 0;
                        });

// Two threads could each store a part of anything larger.
ASTERISM_DETAIL_GENERIC((class I, class T, class U), size_t, scatter_winner,
                        (I index, T value, size_t position, Vec<size_t> winners, Shared<U> out), {
                          if ((uint64_t)index < winners.size && winners((uint64_t)index) == position)
                            out.data[(uint64_t)index] = (U)value;
                          return 0;
                        });

// If there is no element, no container could carry the failure, so it is thrown at once.
inline ErrorHandler index_error(const char* name, const char* container, std::size_t size, std::size_t indices) {
  ErrorHandler on_error = [=](std::size_t /*code*/) {
    refuse(name, {},
           std::string("an index lies outside the ") + container + "'s " + std::to_string(size) + " elements");
  };
  if (size == 0 && indices > 0) on_error(1);
  return on_error;
}

template <class Index>
constexpr void check_index_type() {
  static_assert(rank_of_inputs<Index> > 0 && std::is_integral_v<ValueOf<Index>>,
                "the index must be an element-wise argument of integers");
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class U, class Index, class In>
void scatter_within_rank(const Steps& steps, const ErrorHandler& on_error, const Writable<U>& out, const Index& index,
                         const In& in) {
  const auto scatter_numbers = [&](const auto& vector, const auto& numbers) {
    submit(each_call("scatter", steps.options(), on_error, scatter_number, index, numbers, out.size(), shared(vector)));
  };
  if constexpr (std::is_arithmetic_v<U> && sizeof(U) <= 8) {
    scatter_numbers(out, in);
  } else {
    auto winners = steps.zeros<std::size_t>(out.size());
    scatter_numbers(flat(winners), FlatIndex{});
    steps.for_each(scatter_winner, index, in, FlatIndex{}, whole(winners), shared(out));
  }
}

// Each value goes to the rank that has its place.
template <class U, class Index, class In>
void scatter_across_ranks(const Steps& steps, const ErrorHandler& on_error, const Writable<U>& out, const Index& index,
                          const In& in) {
  const Shape shape = shape_of_inputs(index);
  auto places = steps.copy_as<std::size_t, rank_of_inputs<Index>>(shape, index);
  auto values = steps.copy_as<ValueOf<In>, rank_of_inputs<Index>>(shape, in);
  const std::array columns{selection_of(places), selection_of(values)};
  const Stretches owners("scatter", selection_of(out));
  Stretches pairs("scatter", columns[0]);
  for (const Selection& column : columns) pairs.hand_over(column);
  pairs.regroup_by_place(owners, columns);
  owners.hand_over(selection_of(out));
  const Alone alone;
  scatter_within_rank(steps, on_error, owners.own(out), pairs.own(places), pairs.own(values));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

namespace qualified {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// out[i] = in[index[i]]
template <detail::ContainerOrPart Out, class Index, class In>
void gather(Out&& out, const Index& index, const In& in) {
  using U = detail::ElementOf<Out>;
  detail::check_index_type<Index>();
  detail::check_same_shapes("gather", {}, out, index);
  const auto steps = detail::Steps::near("gather", {}, index, in);
  const auto all = steps.in_memory(in);
  const detail::Shape shape = selection_of(out).shape();
  detail::ErrorHandler on_error = detail::index_error("gather", "input", all.size(), shape.size());
  steps.change_in_place(out, [&](const auto& vector) {
    auto shaped = detail::viewed_as<U, detail::rank_of_inputs<Index>>(vector, shape);
    detail::submit(detail::each_call("gather", {}, std::move(on_error), detail::gather_one, index, detail::FlatIndex{},
                                     whole(all), detail::updated(shaped)));
  });
}

// out[index[i]] = in[i], and the other elements stay. Of those with one index, any one wins.
template <detail::ContainerOrPart Out, class Index, class In>
void scatter(Out&& out, const Index& index, const In& in) {
  using U = detail::ElementOf<Out>;
  detail::check_index_type<Index>();
  // A value stands for the output, whose shape is its own.
  detail::check_same_shapes("scatter", {}, 0, index, in);
  const auto steps = detail::Steps::near("scatter", {}, out, index, in);
  const std::size_t size = selection_of(out).shape().size();
  const detail::ErrorHandler on_error =
      detail::index_error("scatter", "output", size, detail::shape_of_inputs(index).size());
  steps.change_in_place(out, [&](const detail::Writable<U>& vector) {
    if (detail::is_collective()) detail::scatter_across_ranks(steps, on_error, vector, index, in);
    else detail::scatter_within_rank(steps, on_error, vector, index, in);
  });
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace qualified
} // namespace asterism
