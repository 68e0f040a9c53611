// Small algorithms, written on the skeletons. An input is any element-wise argument, and an output any output of Map.
#pragma once

#include <asterism/detail/complex_views.hpp>
#include <asterism/detail/places.hpp>
#include <asterism/detail/qualified.hpp>
#include <asterism/lazy.hpp>
#include <asterism/map.hpp>
#include <asterism/map_pairs.hpp>
#include <asterism/reduce.hpp>
#include <asterism/scan.hpp>
#include <asterism/vector.hpp>

namespace asterism {

template <class T>
struct Located {
  T value;
  std::size_t index; // flat
};

namespace detail {

ASTERISM_DETAIL_GENERIC((class T), T, transposed_element, (Index2D at, Mat<T> matrix),
                        { return matrix(at.col, at.row); });

template <>
inline constexpr bool reads_by_columns<std::remove_const_t<decltype(transposed_element)>> = true;

ASTERISM_DETAIL_GENERIC((class T, class Predicate), bool, is_kept_at, (size_t at, Vec<T> elements, Predicate predicate),
                        { return predicate(elements(at)); });
ASTERISM_DETAIL_GENERIC((class T), bool, is_not_zero_at, (size_t at, Vec<T> numbers), { return numbers(at) != 0; });

// OpenCL needs a struct for each type of value, so narrow ones are widened. A NaN loses, and a tie goes to the first.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASTERISM_DETAIL_CANDIDATE(Candidate, T, tag)                                                                   \
  ASTERISM_STRUCT(Candidate, {                                                                                         \
    T value;                                                                                                           \
    size_t index;                                                                                                      \
  });                                                                                                                  \
  ASTERISM_FUNCTION(Candidate, candidate_##tag, (T value, size_t index), {                                             \
    const Candidate made = {value, index};                                                                             \
    return made;                                                                                                       \
  });                                                                                                                  \
  ASTERISM_FUNCTION(Candidate, on_a_par_##tag, (Candidate a, Candidate b), {                                           \
    if (isnan(a.value) != isnan(b.value)) return isnan(a.value) ? b : a;                                               \
    return b.index < a.index ? b : a;                                                                                  \
  });                                                                                                                  \
  ASTERISM_FUNCTION(Candidate, least_##tag, (Candidate a, Candidate b), {                                              \
    return a.value < b.value ? a : b.value < a.value ? b : on_a_par_##tag(a, b);                                       \
  });                                                                                                                  \
  ASTERISM_FUNCTION(Candidate, greatest_##tag, (Candidate a, Candidate b), {                                           \
    return a.value > b.value ? a : b.value > a.value ? b : on_a_par_##tag(a, b);                                       \
  });                                                                                                                  \
  [[maybe_unused]] static auto contest_of(T /*value*/) {                                                               \
    return std::tuple(candidate_##tag, least_##tag, greatest_##tag);                                                   \
  }

ASTERISM_DETAIL_CANDIDATE(FloatCandidate, float, float)
ASTERISM_DETAIL_CANDIDATE(DoubleCandidate, double, double)
ASTERISM_DETAIL_CANDIDATE(SignedCandidate, int64_t, signed)
ASTERISM_DETAIL_CANDIDATE(UnsignedCandidate, uint64_t, unsigned)
// NOLINTEND(bugprone-macro-parentheses)
#undef ASTERISM_DETAIL_CANDIDATE

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <bool Greatest, class In, class T = ValueOf<In>>
Located<T> extreme(const char* name, const In& in) {
  static_assert(std::is_arithmetic_v<T>, "the elements must be numbers");
  using Wide = std::conditional_t<std::is_floating_point_v<T>, T,
                                  std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
  if (shape_of_inputs(in).size() == 0) refuse(name, {}, "the input is empty");
  const auto contest = contest_of(Wide());
  const auto winner =
      MapReduce(std::get<0>(contest), std::get<Greatest ? 2 : 1>(contest)).commutative().name(name)(in, FlatIndex{});
  return {static_cast<T>(winner.value), winner.index};
}

// A block is copied.
template <DenseOrBlock In>
decltype(auto) without_gaps([[maybe_unused]] const char* name, const In& in) {
  if constexpr (Dense<In>) {
    return in;
  } else {
    Temporary<ValueOf<In>, In::rank> copy(selection_of(in).shape().extent);
    Map(Identity{}).name(name)(copy, in);
    return copy;
  }
}

// Where a mask holds in this rank's stretch, counted from its start.
struct OwnPlaces {
  Stretches stretches;
  Vector<std::size_t> places;
};

template <class Mask>
OwnPlaces places_of(const char* name, const Mask& mask) {
  static_assert(rank_of_inputs<Mask> > 0, "the input must be element-wise: a container, a part of one, or a lazy()");
  if constexpr (requires { requires Dense<Mask> && std::is_arithmetic_v<typename Mask::value_type>; }) {
    const Steps steps = Steps::near(name, {}, mask);
    const Stretches stretches(name, selection_of(mask));
    stretches.bring(selection_of(mask));
    const Alone alone;
    return {stretches, places_where(steps, stretches.count(), is_not_zero_at, whole(stretches.own(mask)))};
  } else {
    Temporary<bool, rank_of_inputs<Mask>> flags(shape_of_inputs(mask).extent);
    // Map would refuse an explicit conversion.
    submit(map_call<bool>("Map", {name, {}, {}}, Identity{}, flags, mask));
    return places_of(name, flags);
  }
}

template <class In>
Vector<ValueOf<In>> elements_at(const OwnPlaces& own, const In& in) {
  static_assert(rank_of_inputs<In> > 0, "the input must be element-wise: a container, a part of one, or a lazy()");
  const Steps steps = Steps::near("copy_if", {}, own.places, in);
  const auto all = steps.in_memory(in);
  own.stretches.bring(selection_of(all));
  return concatenated("copy_if", alone([&] { return steps.gathered(own.places, own.stretches.own(all)); }));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Out>
void fill(Out&& out, const detail::ElementOf<Out>& value) {
  Map(detail::Identity{}).name("fill")(out, value);
}

// Element i, in row-major order, becomes first + i * step.
template <class Out, class T = detail::ElementOf<Out>>
void iota(Out&& out, std::type_identity_t<T> first = 0, std::type_identity_t<T> step = 1) {
  Map(std::plus<T>{}).name("iota")(out, first, lazy(std::multiplies<T>{}, detail::FlatIndex{}, step));
}

template <class Out, class In>
void copy(Out&& out, const In& in) {
  if constexpr (requires {
                  requires detail::HavePortableViews<Out, In> &&
                               std::is_same_v<detail::ElementOf<Out>, typename In::value_type> &&
                               !detail::is_scalar<std::remove_cvref_t<Out>>;
                })
    asterism::copy(detail::portable_view(out), detail::portable_view(in));
  else Map(detail::Identity{}).name("copy")(out, in);
}

template <class Out, detail::DenseOrBlock In>
void transpose(Out&& out, const In& matrix) {
  static_assert(In::rank == 2, "transpose() takes a matrix");
  const auto& dense = detail::without_gaps("transpose", matrix);
  Map(detail::transposed_element).name("transpose")(out, indices(matrix.extent(1), matrix.extent(0)), whole(dense));
}

// The elements for which predicate(element, args...) holds, in order. It waits for their number.
template <class In, class Predicate, class... Arguments>
[[nodiscard]] auto copy_if(const In& in, const Predicate& predicate, const Arguments&... arguments) {
  // A device then goes through the elements twice, and needs no flags or places between.
  if constexpr (detail::Dense<In> && detail::rank_of_inputs<Arguments...> == 0) {
    using T = typename In::value_type;
    if (const auto steps = detail::Steps::near("copy_if", {"copy_if", {}, {}}, in); !steps.on_cpu()) {
      const auto holds = detail::closure<bool(std::size_t)>(detail::is_kept_at, whole(flat(in)),
                                                            detail::closure<bool(T)>(predicate, arguments...));
      return detail::Marks(steps, in.size(), holds).template kept<T>(detail::element_at, whole(flat(in)));
    }
  }
  return detail::elements_at(detail::places_of("copy_if", lazy(predicate, in, arguments...)), in);
}

// The same for the columns of a table: a tuple with a Vector for each. The predicate gets an element of each.
template <class... Columns, class Predicate, class... Arguments>
[[nodiscard]] auto copy_if(const detail::Zip<Columns...>& columns, const Predicate& predicate,
                           const Arguments&... arguments) {
  return std::apply(
      [&](const auto&... column) {
        const auto places = detail::places_of("copy_if", lazy(predicate, column..., arguments...));
        return std::tuple<Vector<detail::ValueOf<Columns>>...>{detail::elements_at(places, column)...};
      },
      columns.arguments);
}

// The first of the least or greatest elements. A NaN wins only if all are. Empty input throws.
template <class In>
[[nodiscard]] auto min_element(const In& in) {
  return detail::extreme<false>("min_element", in);
}

template <class In>
[[nodiscard]] auto max_element(const In& in) {
  return detail::extreme<true>("max_element", in);
}

} // namespace ASTERISM_COMPILER_NAMESPACE

namespace qualified {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// The flat indices at which `mask` is not 0, rising. It waits for their number.
template <class Mask>
[[nodiscard]] auto where(const Mask& mask) {
  detail::OwnPlaces own = detail::places_of("where", mask);
  if (detail::is_collective()) {
    const detail::Alone alone;
    detail::Later<detail::Steps, Mask>::near("where", {}, own.places).shift(flat(own.places), own.stretches.first());
  }
  return detail::concatenated("where", std::move(own.places));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace qualified
} // namespace asterism
