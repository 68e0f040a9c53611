// BLAS level 1, ger, gemv and gemm on the skeletons, for real and complex numbers. Outputs come first, as
// in every call. A vector may be a slice or strided, and a factor may be a Scalar.
#pragma once

#include <asterism/algorithm.hpp>
#include <asterism/complex.hpp>
#include <asterism/detail/complex_views.hpp>
#include <asterism/detail/side.hpp>
#include <asterism/map_pairs.hpp>

#include <limits>

namespace asterism {
namespace detail {

ASTERISM_DETAIL_GENERIC((class T), T, magnitude_of, (T x), { return (T)abs(x); });
ASTERISM_DETAIL_GENERIC((class T), T, square_of, (T x), { return x * x; });

// a(i, k) and b(k, j), in a call over (i, k, j).
ASTERISM_DETAIL_GENERIC((class T), T, left_element, (Index3D at, Row<T> row), { return row(at.j); });
ASTERISM_DETAIL_GENERIC((class T), T, right_element, (Index3D at, Mat<T> matrix), { return matrix(at.j, at.k); });
ASTERISM_DETAIL_GENERIC((class T), T, transposed_left_element, (Index3D at, Mat<T> matrix),
                        { return matrix(at.j, at.i); });
ASTERISM_DETAIL_GENERIC((class T), T, transposed_right_element, (Index3D at, Mat<T> matrix),
                        { return matrix(at.k, at.j); });

template <DenseOrBlock A>
struct TransposedFactor {
  std::conditional_t<Dense<A>, Slice<typename A::value_type, 2, false>, A> matrix;
};

template <class A>
inline constexpr bool is_transposed = false;
template <class A>
inline constexpr bool is_transposed<TransposedFactor<A>> = true;

template <class A>
concept MatrixFactor = DenseOrBlock<A> || is_transposed<A>;

template <MatrixFactor A>
const auto& stored_matrix(const A& factor) {
  if constexpr (is_transposed<A>) return factor.matrix;
  else return factor;
}

template <MatrixFactor A>
using StoredMatrix = std::remove_cvref_t<decltype(stored_matrix(std::declval<A>()))>;

template <MatrixFactor A>
Shape shape_of_factor(const A& factor) {
  Shape shape = selection_of(stored_matrix(factor)).shape();
  if constexpr (is_transposed<A>) std::swap(shape.extent[0], shape.extent[1]);
  return shape;
}

template <MatrixFactor A>
auto portable_factor(const A& factor) {
  auto view = detail::portable_view(stored_matrix(factor));
  if constexpr (is_transposed<A>) return TransposedFactor<decltype(view)>{view};
  else return view;
}

// The matrix, transposed if an `A` is.
template <MatrixFactor A, Dense Stored>
auto turned_like(const Stored& matrix) {
  const Slice<typename Stored::value_type, 2, false> view(selection_of(matrix));
  if constexpr (is_transposed<A>) return TransposedFactor<Stored>{view};
  else return view;
}

// None if vendors have no routine for its numbers.
template <class T, class A, class B>
std::optional<MatrixProduct> as_vendors_product() {
  constexpr char letter = std::is_same_v<T, float>      ? 's'
                          : std::is_same_v<T, double>   ? 'd'
                          : std::is_same_v<T, ComplexF> ? 'c'
                          : std::is_same_v<T, Complex>  ? 'z'
                                                        : '\0';
  if constexpr (letter == '\0') return std::nullopt;
  else return MatrixProduct{letter, is_transposed<A>, is_transposed<B>};
}

template <MatrixFactor A>
auto left_factor(const auto& at, const A& a) {
  if constexpr (is_transposed<A>) return lazy(transposed_left_element, at, whole(a.matrix));
  else return lazy(left_element, at, rows(a));
}

template <MatrixFactor B>
auto right_factor(const auto& at, const B& b) {
  if constexpr (is_transposed<B>) return lazy(transposed_right_element, at, whole(b.matrix));
  else return lazy(right_element, at, whole(b));
}

ASTERISM_FUNCTION(double, sum_of_parts, (Complex z), { return abs(z.re) + abs(z.im); });
ASTERISM_FUNCTION(float, sum_of_partsf, (ComplexF z), { return abs(z.re) + abs(z.im); });

// The portable functions that stand for an element type's operations.
template <class R, class Add, class Multiply, class Scale, class Conjugate, class Size, class Norm>
struct Field {
  using Real = R;
  Add add;
  Multiply multiply;
  Scale scale; // by a Real
  Conjugate conjugate;
  Size size; // as BLAS has it, |re| + |im|
  Norm norm;
};

template <class Real, class... Functions>
constexpr Field<Real, Functions...> make_field(Functions... functions) {
  return {functions...};
}

struct OtherConjugate {
  auto operator()(const auto& z) const { return conj(z); }
};
struct OtherSumOfParts {
  auto operator()(const auto& z) const { return std::abs(z.real()) + std::abs(z.imag()); }
};
struct OtherNorm {
  auto operator()(const auto& z) const { return z.real() * z.real() + z.imag() * z.imag(); }
};

template <class T>
constexpr auto field_of() {
  if constexpr (std::is_same_v<T, Complex>) return make_field<double>(cadd, cmul, cscale, cconj, sum_of_parts, cnorm);
  else if constexpr (std::is_same_v<T, ComplexF>)
    return make_field<float>(caddf, cmulf, cscalef, cconjf, sum_of_partsf, cnormf);
  else if constexpr (OtherComplex<T>)
    return make_field<decltype(T().real())>(std::plus<T>{}, std::multiplies<T>{}, std::multiplies<>{}, OtherConjugate{},
                                            OtherSumOfParts{}, OtherNorm{});
  else
    return make_field<T>(std::plus<T>{}, std::multiplies<T>{}, std::multiplies<T>{}, Identity{}, magnitude_of,
                         square_of);
}

template <class T>
using RealOf = typename decltype(field_of<T>())::Real;

// A number becomes a T, and a Scalar stays what it is.
template <class T, class Factor>
decltype(auto) factor_as(const Factor& factor) {
  static_assert(!std::is_integral_v<T> || !std::is_floating_point_v<Factor>,
                "the elements are integers, so the factor must be one too");
  if constexpr (is_scalar<Factor>) return factor;
  else if constexpr (std::is_convertible_v<Factor, T>) return static_cast<T>(factor);
  else if constexpr (std::is_same_v<Factor, Complex> || std::is_same_v<Factor, ComplexF>)
    return T{static_cast<RealOf<T>>(factor.re), static_cast<RealOf<T>>(factor.im)};
  else return T{static_cast<RealOf<T>>(factor), 0};
}

template <class T, class Factor>
bool is_known_to_be(const Factor& factor, int value) {
  if constexpr (is_scalar<Factor>) return false;
  else return factor_as<T>(factor) == factor_as<T>(value);
}

// Anything else would be converted without a word.
template <class T, class... Inputs>
constexpr void check_elements() {
  static_assert((std::is_same_v<T, ValueOf<Inputs>> && ...), "the vectors and matrices must have one type of element");
}

template <class T, class Factor, class X>
auto times(const Factor& factor, const X& x) {
  check_elements<T, X>();
  return lazy(field_of<T>().multiply, factor_as<T>(factor), x);
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class T>
auto sum_of_products(const char* name) {
  return MapReduce(field_of<T>().multiply, field_of<T>().add).commutative().start(T()).name(name);
}

// out = alpha * product + beta * out. With beta 0, `out` is not read.
template <class Out, class Alpha, class Beta, class Multiply>
void scale_and_add(const char* name, Out& out, const Alpha& alpha, const Beta& beta, const Multiply& multiply_into) {
  using T = ElementOf<Out>;
  Temporary<T, Out::rank> product(selection_of(out).shape().extent);
  multiply_into(product);
  if (is_known_to_be<T>(beta, 0)) Map(Identity{}).name(name)(out, times<T>(alpha, product));
  else Map(field_of<T>().add).name(name)(out, times<T>(alpha, product), times<T>(beta, out));
}

template <class A, class Alpha, class X, class Y>
void add_outer_product(const char* name, A& a, const Alpha& alpha, const X& x, const Y& y) {
  using T = ElementOf<A>;
  Temporary<T, 2> product(selection_of(a).shape().extent);
  MapPairs(field_of<T>().multiply).name(name)(product, times<T>(alpha, x), y);
  Map(field_of<T>().add).name(name)(a, product, a);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

namespace blas {

// A factor of gemv or gemm. Nothing is copied, and complex elements are not conjugated.
template <detail::DenseOrBlock A>
[[nodiscard]] detail::TransposedFactor<A> transposed(const A& matrix) {
  static_assert(A::rank == 2, "transposed() takes a matrix");
  return {decltype(detail::TransposedFactor<A>::matrix)(selection_of(matrix))};
}

template <class T>
struct Rotation {
  T c, s, r;
};

// The rotation with which rot() turns (a, b) into (r, 0). As in BLAS, r has the sign of the larger of the two.
template <std::floating_point T>
[[nodiscard]] Rotation<T> rotg(T a, T b) {
  if (b == 0) return {1, 0, a};
  const T r = std::copysign(std::hypot(a, b), std::abs(a) > std::abs(b) ? a : b);
  return {a / r, b / r, r};
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

using asterism::copy;

// x = alpha * x
template <class X, class Alpha, class T = detail::ElementOf<X>>
void scal(X&& x, const Alpha& alpha) {
  if constexpr (detail::HavePortableViews<X, Alpha>) {
    blas::scal(detail::portable_view(x), detail::portable_view(alpha));
  } else {
    Map(detail::field_of<T>().multiply).name("scal")(x, detail::factor_as<T>(alpha), x);
  }
}

// y = alpha * x + y
template <class Y, class Alpha, class X, class T = detail::ElementOf<Y>>
void axpy(Y&& y, const Alpha& alpha, const X& x) {
  if constexpr (detail::HavePortableViews<Y, Alpha, X>) {
    blas::axpy(detail::portable_view(y), detail::portable_view(alpha), detail::portable_view(x));
  } else {
    Map(detail::field_of<T>().add).name("axpy")(y, detail::times<T>(alpha, x), y);
  }
}

// (x, y) = (c x + s y, c y - s x)
template <class X, class Y, class T = detail::ElementOf<X>>
void rot(X&& x, Y&& y, detail::RealOf<T> c, detail::RealOf<T> s) {
  if constexpr (detail::HavePortableViews<X, Y>) {
    blas::rot(detail::portable_view(x), detail::portable_view(y), c, s);
  } else {
    detail::check_elements<T, Y>();
    constexpr auto field = detail::field_of<T>();
    detail::Temporary<T, detail::OutputFor<X>::rank> new_x(selection_of(x).shape().extent);
    Map(field.add).name("rot")(new_x, lazy(field.scale, x, c), lazy(field.scale, y, s));
    Map(field.add).name("rot")(y, lazy(field.scale, y, c), lazy(field.scale, x, static_cast<detail::RealOf<T>>(-s)));
    Map(detail::Identity{}).name("rot")(x, new_x);
  }
}

// Exchanges the elements, so it also serves slices.
template <class X, class Y, class T = detail::ElementOf<X>>
void swap(X&& x, Y&& y) { // NOLINT(performance-noexcept-swap, bugprone-exception-escape): unequal shapes throw
  if constexpr (detail::HavePortableViews<X, Y>) {
    blas::swap(detail::portable_view(x), detail::portable_view(y));
  } else {
    detail::check_elements<T, Y>();
    const auto copy_to = Map(detail::Identity{}).name("swap");
    detail::Temporary<T, detail::OutputFor<X>::rank> old_y(selection_of(x).shape().extent);
    copy_to(old_y, y);
    copy_to(y, x);
    copy_to(x, old_y);
  }
}

// The sum of conj(x) y, and of x y. The forms with an output do not wait.
template <class X, class Y, class T = detail::ValueOf<X>>
[[nodiscard]] T dot(const X& x, const Y& y) {
  if constexpr (detail::HavePortableViews<X, Y>) {
    return std::bit_cast<T>(blas::dot(detail::portable_view(x), detail::portable_view(y)));
  } else {
    detail::check_elements<T, Y>();
    return detail::sum_of_products<T>("dot")(lazy(detail::field_of<T>().conjugate, x), y);
  }
}

template <class T, class X, class Y>
void dot(Scalar<T>& out, const X& x, const Y& y) {
  if constexpr (detail::HavePortableViews<X, Y, Scalar<T>>) {
    using Twin = detail::PortableTwin<T>;
    detail::check_elements<T, X, Y>();
    detail::sum_of_products<Twin>("dot").into(detail::Slice<Twin, 1, true>(selection_of(out)),
                                              lazy(detail::field_of<Twin>().conjugate, detail::portable_view(x)),
                                              detail::portable_view(y));
  } else {
    detail::check_elements<T, X, Y>();
    detail::sum_of_products<T>("dot").into(out, lazy(detail::field_of<T>().conjugate, x), y);
  }
}

template <class X, class Y, class T = detail::ValueOf<X>>
[[nodiscard]] T dotu(const X& x, const Y& y) {
  if constexpr (detail::HavePortableViews<X, Y>) {
    return std::bit_cast<T>(blas::dotu(detail::portable_view(x), detail::portable_view(y)));
  } else {
    detail::check_elements<T, Y>();
    return detail::sum_of_products<T>("dotu")(x, y);
  }
}

template <class X, class T = detail::ValueOf<X>>
[[nodiscard]] auto asum(const X& x) {
  if constexpr (detail::HavePortableViews<X>) {
    return blas::asum(detail::portable_view(x));
  } else {
    return MapReduce(detail::field_of<T>().size, std::plus<>{}).name("asum")(x);
  }
}

// The index of the first element of the greatest size. Empty input throws.
template <class X, class T = detail::ValueOf<X>>
[[nodiscard]] std::size_t iamax(const X& x) {
  if constexpr (detail::HavePortableViews<X>) {
    return blas::iamax(detail::portable_view(x));
  } else {
    return detail::extreme<true>("iamax", lazy(detail::field_of<T>().size, x)).index;
  }
}

// The Euclidean length. If the squares overflow or come near to vanishing, a second pass scales them.
template <class X, class T = detail::ValueOf<X>, class Real = detail::RealOf<T>>
[[nodiscard]] Real nrm2(const X& x) {
  if constexpr (detail::HavePortableViews<X>) {
    return blas::nrm2(detail::portable_view(x));
  } else {
    static_assert(std::is_floating_point_v<Real>, "nrm2 needs floating-point elements");
    using Limits = std::numeric_limits<Real>;
    const auto length_at = [&](Real scale) {
      constexpr auto field = detail::field_of<T>();
      return std::sqrt(MapReduce(field.norm, std::plus<>{}).name("nrm2")(lazy(field.scale, x, scale))) / scale;
    };
    const Real length = length_at(1);
    const Real large = std::ldexp(Real(1), Limits::max_exponent * 3 / 4);
    if (std::isinf(length)) return length_at(1 / large);
    return length < std::sqrt(Limits::min()) / Limits::epsilon() ? length_at(large) : length;
  }
}

// a = alpha x conj(y)^T + a, and the same without conj
template <class A, class Alpha, class X, class Y, class T = detail::ElementOf<A>>
void ger(A&& a, const Alpha& alpha, const X& x, const Y& y) {
  if constexpr (detail::HavePortableViews<A, Alpha, X, Y>) {
    blas::ger(detail::portable_view(a), detail::portable_view(alpha), detail::portable_view(x),
              detail::portable_view(y));
  } else {
    detail::check_elements<T, Y>();
    detail::add_outer_product("ger", a, alpha, x, lazy(detail::field_of<T>().conjugate, y));
  }
}

template <class A, class Alpha, class X, class Y, class T = detail::ElementOf<A>>
void geru(A&& a, const Alpha& alpha, const X& x, const Y& y) {
  if constexpr (detail::HavePortableViews<A, Alpha, X, Y>) {
    blas::geru(detail::portable_view(a), detail::portable_view(alpha), detail::portable_view(x),
               detail::portable_view(y));
  } else {
    detail::check_elements<T, Y>();
    detail::add_outer_product("geru", a, alpha, x, y);
  }
}

// y = a x
template <class Y, detail::MatrixFactor A, class X, class T = detail::ElementOf<Y>>
void gemv(Y&& y, const A& a, const X& x) {
  if constexpr (detail::HavePortableViews<Y, detail::StoredMatrix<A>, X>) {
    blas::gemv(detail::portable_view(y), detail::portable_factor(a), detail::portable_view(x));
  } else if constexpr (detail::BlockPart<detail::StoredMatrix<A>>) {
    blas::gemv(y, detail::turned_like<A>(detail::without_gaps("gemv", detail::stored_matrix(a))), x);
  } else {
    detail::check_elements<T, detail::StoredMatrix<A>, X>();
    detail::check_product("gemv", selection_of(y).shape(), detail::shape_of_factor(a), detail::shape_of_inputs(x));
    if constexpr (detail::is_transposed<A>)
      detail::sum_of_products<T>("gemv").cols(y, a.matrix, detail::Side<0, X>{&x});
    else detail::sum_of_products<T>("gemv").rows(y, a, detail::Side<1, X>{&x});
  }
}

// y = alpha a x + beta y
template <class Y, class Alpha, detail::MatrixFactor A, class X, class Beta>
void gemv(Y&& y, const Alpha& alpha, const A& a, const X& x, const Beta& beta) {
  if constexpr (detail::HavePortableViews<Y, Alpha, detail::StoredMatrix<A>, X, Beta>) {
    blas::gemv(detail::portable_view(y), detail::portable_view(alpha), detail::portable_factor(a),
               detail::portable_view(x), detail::portable_view(beta));
  } else {
    detail::scale_and_add("gemv", y, alpha, beta, [&](auto& product) { gemv(product, a, x); });
  }
}

// c = a b
template <class C, detail::MatrixFactor A, detail::MatrixFactor B, class T = detail::ElementOf<C>>
void gemm(C&& c, const A& a, const B& b) {
  if constexpr (detail::HavePortableViews<C, detail::StoredMatrix<A>, detail::StoredMatrix<B>>) {
    blas::gemm(detail::portable_view(c), detail::portable_factor(a), detail::portable_factor(b));
  } else if constexpr (detail::BlockPart<detail::StoredMatrix<A>>) {
    blas::gemm(c, detail::turned_like<A>(detail::without_gaps("gemm", detail::stored_matrix(a))), b);
  } else if constexpr (detail::BlockPart<detail::StoredMatrix<B>>) {
    blas::gemm(c, a, detail::turned_like<B>(detail::without_gaps("gemm", detail::stored_matrix(b))));
  } else if constexpr (!detail::Dense<std::remove_reference_t<C>>) {
    detail::scale_and_add("gemm", c, 1, 0, [&](auto& product) { blas::gemm(product, a, b); });
  } else {
    detail::check_elements<T, detail::StoredMatrix<A>, detail::StoredMatrix<B>>();
    const detail::Shape left = detail::shape_of_factor(a);
    const detail::Shape right = detail::shape_of_factor(b);
    detail::check_product("gemm", selection_of(c).shape(), left, right);
    if (left.extent[1] == 0) return fill(c, T());
    constexpr auto field = detail::field_of<T>();
    const auto at = indices(left.extent[0], left.extent[1], right.extent[1]);
    detail::CallOptions options;
    options.product = detail::as_vendors_product<T, A, B>();
    auto all = flat(c);
    detail::Folding<T, decltype(field.add)>("gemm", options, field.add, detail::Unset{})
        .template submit_lines<detail::Walk::Cols, false, 3>(all, {}, left.extent[1], field.multiply,
                                                             detail::left_factor(at, a), detail::right_factor(at, b));
  }
}

// c = alpha a b + beta c
template <class C, class Alpha, detail::MatrixFactor A, detail::MatrixFactor B, class Beta>
void gemm(C&& c, const Alpha& alpha, const A& a, const B& b, const Beta& beta) {
  if constexpr (detail::HavePortableViews<C, Alpha, detail::StoredMatrix<A>, detail::StoredMatrix<B>, Beta>) {
    blas::gemm(detail::portable_view(c), detail::portable_view(alpha), detail::portable_factor(a),
               detail::portable_factor(b), detail::portable_view(beta));
  } else {
    detail::scale_and_add("gemm", c, alpha, beta, [&](auto& product) { gemm(product, a, b); });
  }
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace blas
} // namespace asterism
