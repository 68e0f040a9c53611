// A vector argument that follows the rows (axis 0) or the columns (axis 1) of a matrix.
#pragma once

#include <asterism/detail/binding.hpp>

namespace asterism::detail {

template <int Axis, class A>
struct Side {
  const A* argument;
};

template <int Axis, class A>
struct Binding<Side<Axis, A>> : Binding<A> {
  static_assert(Binding<A>::call_rank == 1 && !Binding<A>::has_regions,
                "a side of a pair is a vector, indices(n), rows(), cols(), a lazy() of those, or a zip() of them");
  static constexpr int rank = 2;
  static constexpr int call_rank = 2;
  static constexpr bool element_wise = false;
  static constexpr bool suits_rank(int of_call) { return of_call == 2; }

  static void add_types(std::vector<ArgumentType>& types) {
    Binding<A>::add_types(types);
    std::for_each(types.end() - Binding<A>::entries, types.end(), [](ArgumentType& type) { type.along = Axis; });
  }

  static void describe(const Side<Axis, A>& side, ArgumentList& into) { Binding<A>::describe(*side.argument, into); }

  template <Device Where>
  static SideReader<Axis, ReaderOf<Binding<A>, Where>> reader(const Argument* arguments, void* const* data) {
    return {Binding<A>::template reader<Where>(arguments, data)};
  }
};

} // namespace asterism::detail
