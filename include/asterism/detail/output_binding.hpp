// For each kind of output: what the runtime is told, and the sink that a kernel gets back.
#pragma once

#include <asterism/codelets/common/sinks.hpp>
#include <asterism/detail/binding.hpp>

namespace asterism::detail {

template <class Out>
inline constexpr bool is_output = is_writable<Out>;
template <class T>
inline constexpr bool is_output<Scalar<T>> = true;

template <class T, int Rank, ArgumentKind Kind>
struct OneOutput {
  using Element = T;
  template <class Returned>
  using Result = T;
  static constexpr int rank = Rank;
  static constexpr std::size_t entries = 1;

  template <class Result>
  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back({.kind = Kind, .element = type_info_of<T>(), .rank = Rank, .read = false, .written = true});
  }

  static void describe(const auto& out, ArgumentList& into) { add_argument(into, selection_of(out)); }

  static auto sink([[maybe_unused]] const Argument* argument, void* const* data) {
    if constexpr (Kind == ArgumentKind::Strided) return StridedSink<T>{static_cast<T*>(*data), argument->step};
    else return static_cast<T*>(*data);
  }
};

template <class Out>
struct OutputBinding : OneOutput<typename Out::value_type, Out::rank, ArgumentKind::Element> {};

template <class T, bool Writable>
struct OutputBinding<Strided<T, Writable>> : OneOutput<T, 1, ArgumentKind::Strided> {};

template <class T, bool Writable, bool Stepped>
struct OutputBinding<Block<T, 1, Writable, Stepped>>
    : OneOutput<T, 1, Stepped ? ArgumentKind::Strided : ArgumentKind::Element> {};

template <class T, int Rank, bool Writable, bool Stepped>
struct OutputBinding<Block<T, Rank, Writable, Stepped>> {
  using Element = T;
  template <class Returned>
  using Result = T;
  static constexpr int rank = Rank;
  static constexpr std::size_t entries = 1;

  template <class Result>
  static void add_types(std::vector<ArgumentType>& types) {
    OneOutput<T, Rank, ArgumentKind::Strided>::template add_types<Result>(types);
    types.back().is_block = true;
  }

  static void describe(const auto& out, ArgumentList& into) { add_argument(into, selection_of(out)); }

  static BlockSink<T, Rank, Stepped> sink(const Argument* argument, void* const* data) {
    BlockSink<T, Rank, Stepped> made{static_cast<T*>(*data), BlockStrides<Rank, Stepped>::from(argument->layout), {}};
    std::copy_n(argument->shape.extent.begin(), Rank, made.extent);
    return made;
  }
};

template <class T>
struct OutputBinding<Scalar<T>> : OneOutput<T, 1, ArgumentKind::Element> {};

struct NoOutput {
  static constexpr std::size_t entries = 0;

  template <class Result>
  static void add_types(std::vector<ArgumentType>& /*types*/) {}
};

// Outputs of one element type, rank and kind share their kernels.
template <class Out>
struct CheckedOutput {
  static_assert(
      is_output<Out>,
      "the first argument is the output: a container that is not const, a part of one, a Scalar, or outputs()");
  using Binding = OutputBinding<std::remove_const_t<Out>>;

  template <class T, int Rank, ArgumentKind Kind>
  static OneOutput<T, Rank, Kind> base_of(const OneOutput<T, Rank, Kind>*);
  static Binding base_of(const void*);
  using type = decltype(base_of(static_cast<Binding*>(nullptr)));
};

template <class Out>
using OutputFor = typename CheckedOutput<std::remove_reference_t<Out>>::type;

} // namespace asterism::detail
