// Containers of std::complex as those of Complex or ComplexF, which have its layout and work on every device.
#pragma once

#include <asterism/complex.hpp>
#include <asterism/detail/elements.hpp>

namespace asterism::detail {

// Such as std::complex.
template <class T>
concept OtherComplex = requires(const T& z) {
  { conj(z) } -> std::same_as<T>;
  z.real() + z.imag();
};

template <class T, class Real>
concept ComplexOf = OtherComplex<T> && std::is_same_v<typename T::value_type, Real> && sizeof(T) == 2 * sizeof(Real) &&
                    alignof(T) == alignof(Real);

template <class T>
concept HasAPortableTwin = ComplexOf<T, float> || ComplexOf<T, double>;

template <class T>
using PortableTwin = std::conditional_t<ComplexOf<T, float>, ComplexF, Complex>;

template <class T>
using ScalarView = Selected<ArgumentKind::Scalar, T, 1>;

template <class T>
struct Binding<ScalarView<T>> : Binding<Scalar<T>> {};

template <class T>
inline constexpr bool is_scalar<ScalarView<T>> = true;

template <class X, class Plain = std::remove_reference_t<X>, class T = typename Plain::value_type>
  requires HasAPortableTwin<T> && (!BlockPart<Plain>) && requires(X x) { selection_of(x); }
auto portable_view(X&& elements) {
  using Twin = PortableTwin<T>;
  if constexpr (is_scalar<std::remove_const_t<Plain>>) return ScalarView<Twin>{selection_of(elements)};
  else if constexpr (Dense<Plain>) return Slice<Twin, Plain::rank, is_writable<Plain>>(selection_of(elements));
  else return Strided<Twin, is_writable<Plain>>(selection_of(elements));
}

template <class X, class Plain = std::remove_cvref_t<X>, class T = typename Plain::value_type>
  requires HasAPortableTwin<T> && BlockPart<Plain>
auto portable_view(X&& block) {
  return Block<PortableTwin<T>, Plain::rank, is_writable<Plain>, Plain::is_stepped>(selection_of(block));
}

template <HasAPortableTwin T>
PortableTwin<T> portable_view(const T& number) {
  return {number.real(), number.imag()};
}

template <class Real>
  requires std::is_arithmetic_v<Real>
Real portable_view(Real number) {
  return number;
}

template <class X, class T>
concept NumberOrElementsOf = !requires(X x) { selection_of(x); } || std::is_same_v<typename X::value_type, T>;

// A lazy() has none, and leaves its call on std::complex. So does a Scalar of another precision.
template <class First, class... Others>
concept HavePortableViews = requires(First& first, Others&... others) {
  requires HasAPortableTwin<typename std::remove_cvref_t<First>::value_type>;
  requires(NumberOrElementsOf<std::remove_cvref_t<Others>, typename std::remove_cvref_t<First>::value_type> && ...);
  detail::portable_view(first);
  (detail::portable_view(others), ...);
};

} // namespace asterism::detail
