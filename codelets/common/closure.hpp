// A function as an argument of another, with its own later parameters already given.
#pragma once

#include <asterism/codelets/common/source.hpp>

namespace asterism::detail {

template <class Signature, class Function, class... Slots>
struct Closure;

// Each slot holds a value here.
template <class Result, class... Leading, class Function, class... Slots>
struct Closure<Result(Leading...), Function, Slots...> : Slots... {
  static constexpr bool is_sum = requires { requires Function::is_sum; };

  Function function;

  ASTERISM_ANY_CALLEE
  ASTERISM_HOST_DEVICE Result operator()(Leading... leading) const {
    return static_cast<Result>(function(leading..., Slots::reader...));
  }
};

template <class Signature, class Function, class... Slots>
struct ClosureReader;

template <class Signature, class Function, std::size_t... Index, class... Readers>
struct ClosureReader<Signature, Function, Slot<Index, Readers>...> : Slot<Index, Readers>... {
  static constexpr Needs needs = std::max({Needs::FlatIndex, Readers::needs...});
  static constexpr bool writes = (is_writer<Readers> || ...);

  Function function;

  template <int Rank>
  using Made = Closure<
      Signature, Function,
      Slot<Index, std::remove_cvref_t<std::invoke_result_t<const Readers&, const Grid&, const Position<Rank>&>>>...>;

  ASTERISM_ANY_CALLEE
  template <int Rank>
  ASTERISM_HOST_DEVICE Made<Rank> operator()([[maybe_unused]] const Grid& grid,
                                             [[maybe_unused]] const Position<Rank>& position) const {
    return {{Slot<Index, Readers>::reader(grid, position)}..., function};
  }
};

} // namespace asterism::detail
