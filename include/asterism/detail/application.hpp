// A user's function joined to a call's arguments.
#pragma once

#include <asterism/detail/functions.hpp>
#include <asterism/detail/output_binding.hpp>

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

#ifdef __CUDACC__
inline constexpr bool built_by_nvcc = true;
#else
inline constexpr bool built_by_nvcc = false;
#endif

// F applied to a call's arguments, giving a Result at each position.
template <class Result, int Rank, class F, class... Bindings>
class Application {
  using List = BindingList<Bindings...>;
  using Traits = Function<F, ParameterOf<Bindings>...>;
  static_assert(List::suits_rank(Rank),
                "indices(), blocks, regions and pools need as many axes as the output or the first element-wise "
                "argument has");

public:
  using value_type = Result;
  static constexpr bool on_cuda = built_by_nvcc && Traits::on_cuda && List::on_cuda &&
                                  std::is_trivially_destructible_v<Result> &&
                                  std::is_trivially_copy_constructible_v<Result>;

  explicit Application(F function) : function_(std::move(function)) {}

  template <Device Where>
  [[nodiscard]] auto source(const Piece& piece) const {
    return source<Where>(piece, piece.outputs);
  }

  // With its arguments from that entry on.
  template <Device Where>
  [[nodiscard]] auto source(const Piece& piece, std::size_t first) const {
    const auto held = Traits::template held_on<Where>(function_);
    return List::template with_slots<Where>(
        piece.arguments + first, piece.data + first, [&]<class... Slots>(const Slots&... slots) {
          return Source<Result, Rank, std::remove_const_t<decltype(held)>, Slots...>{slots..., held, *piece.grid};
        });
  }

  static constexpr std::size_t entries = List::entries;

  // As a lazy argument has them.
  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back({.kind = ArgumentKind::Lazy,
                     .element = type_info_of<Result>(),
                     .rank = Rank,
                     .function = Traits::template info<Result>(),
                     .operands = sizeof...(Bindings)});
    List::add_types(types);
  }

  [[nodiscard]] const void* callee() const { return detail::callee_of(function_); }
  [[nodiscard]] const void* object() const { return static_cast<const void*>(std::addressof(function_)); }

  template <class Instance, class Output>
  static Recipe* make_recipe(Pattern pattern, const FunctionInfo& op = {}) {
    std::vector<ArgumentType> types;
    Output::template add_types<Result>(types);
    List::add_types(types);
    return new Recipe{pattern,
                      Rank,
                      Traits::template info<Result>(),
                      op,
                      type_info_of<Result>(),
                      std::move(types),
                      Output::entries,
                      Instance::on_cuda,
                      built_by_nvcc,
                      &typeid(Instance)};
  }

private:
  F function_;
};

// An associative operator on accumulators of type T.
template <class T, class Op>
struct Joiner {
  using Traits = Function<Op, const T&, const T&>;
  static constexpr bool on_cuda =
      Traits::on_cuda && std::is_trivially_copyable_v<T> && sizeof(T) <= gpu::largest_accumulator;

  template <Device Where>
  [[nodiscard]] auto on() const {
    return Combine<T, decltype(Traits::template held_on<Where>(op))>{Traits::template held_on<Where>(op)};
  }

  Op op;
  bool commutative;
};

template <class T, class Op>
Joiner<T, Op> joiner(const Op& op, const CallOptions& options) {
  return {op, options.commutative || Joiner<T, Op>::Traits::builtin};
}

template <class TypedBody>
Call make_call(const char* skeleton, const CallOptions& options, std::shared_ptr<TypedBody> body,
               ArgumentList arguments) {
  static const Recipe* const recipe = completed(TypedBody::make_recipe());
  Call call{
      skeleton, recipe, std::move(body), options, std::move(arguments), recipe->may_refer_to_caller && !options.async};
  if (recipe->has_translated_pointers) call.recipe = recipe_with_callees(call);
  return call;
}

// Throws if sparse matrices among them have their entries in different places.
template <class... Arguments>
void check_same_places([[maybe_unused]] const Arguments&... arguments) {
  if constexpr ((Sparse<Arguments> + ... + 0) > 1) {
    std::vector<const SparsePattern*> patterns;
    const auto note = [&]<class A>([[maybe_unused]] const A& argument) {
      if constexpr (Sparse<A>) patterns.push_back(&pattern_of(argument));
    };
    (note(arguments), ...);
    check_same_patterns(patterns);
  }
}

template <class... Arguments>
ArgumentList describe_inputs(const Arguments&... arguments) {
  check_same_places(arguments...);
  ArgumentList all;
  all.reserve(BindingList<BindingFor<Arguments>...>::entries);
  BindingList<BindingFor<Arguments>...>::describe(all, arguments...);
  return all;
}

template <class Out, class... Arguments>
ArgumentList describe_all(Out& out, const Arguments&... arguments) {
  check_same_places(out, arguments...);
  ArgumentList all;
  all.reserve(OutputFor<Out>::entries + BindingList<BindingFor<Arguments>...>::entries);
  OutputFor<Out>::describe(out, all);
  BindingList<BindingFor<Arguments>...>::describe(all, arguments...);
  return all;
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
