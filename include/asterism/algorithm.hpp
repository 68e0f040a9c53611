// Small algorithms, written on the skeletons. An input is any element-wise argument, and an output any output of Map.
#pragma once

#include <asterism/lazy.hpp>
#include <asterism/map.hpp>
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

struct Transposed {
  static constexpr const char* asterism_formula = "$1.u_data[$0.u_col * $1.u_cols + $0.u_row]";
  template <class T>
  ASTERISM_HOST_DEVICE T operator()(Index2D at, const Mat<T>& matrix) const {
    return matrix(at.col, at.row);
  }
};

struct Gathered {
  static constexpr const char* asterism_formula = "$1.u_data[$0]";
  template <class T>
  ASTERISM_HOST_DEVICE T operator()(std::size_t index, const Vec<T>& vector) const {
    return vector(index);
  }
};

struct Counted {
  static constexpr const char* asterism_formula = "$0 != 0 ? 1 : 0";
  template <class T>
  ASTERISM_HOST_DEVICE std::size_t operator()(const T& holds) const {
    return static_cast<bool>(holds) ? 1 : 0;
  }
};

// The first place at which a running count passes `rank`. It lies between `rank` and that plus all the misses.
ASTERISM_FUNCTION(size_t, place_of_rank, (size_t rank, Vec<size_t> counts, size_t misses), {
  size_t low = rank;
  size_t high = rank + misses;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (counts(middle) > rank) high = middle;
    else low = middle + 1;
  }
  return low;
});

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

template <class In>
using ValueOf = std::remove_cvref_t<ParameterOf<BindingFor<In>>>;

template <class Out>
using ElementOf = typename OutputFor<Out>::Element;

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
  Map(detail::Identity{}).name("copy")(out, in);
}

template <class Out, detail::Dense In>
void transpose(Out&& out, const In& matrix) {
  static_assert(In::rank == 2, "transpose() takes a matrix");
  Map(detail::Transposed{}).name("transpose")(out, indices(matrix.extent(1), matrix.extent(0)), whole(matrix));
}

// The elements of a container or slice for which predicate(element, args...) holds, in order. It waits for their
// number.
template <detail::Dense In, class Predicate, class... Arguments>
[[nodiscard]] Vector<typename In::value_type> copy_if(const In& in, const Predicate& predicate,
                                                      const Arguments&... arguments) {
  using T = typename In::value_type;
  detail::Temporary<std::size_t, In::rank> counts(selection_of(in).shape().extent);
  Map(detail::Counted{}).name("copy_if")(counts, lazy(predicate, in, arguments...));
  if (in.empty()) return {};
  Scan(std::plus<>{}).name("copy_if")(counts, counts);
  const std::size_t count = Reduce(maximum).name("copy_if")(slice(flat(counts), in.size() - 1, 1));
  Vector<T> kept(count, detail::all_zero<T>());
  Map(detail::Gathered{})
      .name("copy_if")(kept, lazy(detail::place_of_rank, indices(count), whole(flat(counts)), in.size() - count),
                       whole(flat(in)));
  return kept;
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
} // namespace asterism
