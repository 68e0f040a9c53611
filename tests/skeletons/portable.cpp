// A portable function means the same on every device as it does on the host.
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>

#include <math.h> // NOLINT(modernize-deprecated-headers): for the overloads in the global namespace

#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdio>
#include <locale>

using std::size_t;

// In portable_twin.cpp, which has other definitions of these names and is never built by nvcc.
// NOLINTBEGIN(misc-use-internal-linkage)
ast::Vector<int> scale_in_other_file(const ast::Vector<int>& in);
ast::Vector<size_t> global_math_in_other_file();
// NOLINTEND(misc-use-internal-linkage)

namespace {

// Calls f(0), ..., f(count - 1) on the devices.
template <class F, class... Values>
auto on_devices(const F& f, size_t count, const Values&... values) {
  ast::Vector<decltype(f(count, values...))> out(count);
  ast::Map(f)(out, ast::indices(count), values...);
  return out;
}

template <class F>
void check_as_on_host(const F& f, size_t count) {
  for_each_cut(count, [&] { check_elements(on_devices(f, count), tabulate(count, f)); });
}

ASTERISM_CONSTANT(int, factor, 2);
ASTERISM_FUNCTION(int, scale, (int x), { return factor * x; });

} // namespace

BOOST_FIXTURE_TEST_SUITE(portable, UsesEveryDevice)

ASTERISM_STRUCT(half, { int local, global, factor; });
ASTERISM_FUNCTION(int, dot, (half kernel), { return kernel.local * kernel.global + kernel.factor; });
ASTERISM_FUNCTION(int, clamp, (int constant), { return constant + 1000; });
ASTERISM_FUNCTION(int, step, (size_t uint4), {
  const half read_only = {(int)uint4, 3, factor};
  const int exp = dot(read_only);
  return clamp(exp);
});

BOOST_AUTO_TEST_CASE(names_that_opencl_reserves) { check_as_on_host(step, 6); }

namespace near {
ASTERISM_CONSTANT(int, offset, 1);
ASTERISM_FUNCTION(int, shift, (int x), { return x + offset; });
} // namespace near
namespace far {
ASTERISM_CONSTANT(int, offset, -100);
ASTERISM_FUNCTION(int, shift, (int x), { return near::shift(x) + offset; });
ASTERISM_FUNCTION(int, rsqrt, (int x), { return 7 * x; });
ASTERISM_FUNCTION(int, lonely, (int x), { return far::rsqrt(x) + (int)(rsqrt(0.0625f) + 0.5f); });
} // namespace far
ASTERISM_FUNCTION(int, shifts, (size_t i), {
  return near::shift((int)i) * far::shift((int)i) + ::portable::far::offset + far::lonely(2) +
         (int)(rsqrt(0.25f) + 0.5f);
});

BOOST_AUTO_TEST_CASE(namespaces_keep_names_apart) { check_as_on_host(shifts, 6); }

#ifdef __CUDACC__
#pragma nv_diag_suppress 780 // that a name after a loop is not the loop's own, which is the point here
#endif
namespace physics {
ASTERISM_STRUCT(Point, { int x, y; });
ASTERISM_CONSTANT(Point, origin, {3, 4});
ASTERISM_CONSTANT(int, g, 10);
ASTERISM_FUNCTION(int, norm, (int g, const Point& origin), { return g * physics::g + origin.x * physics::origin.y; });
ASTERISM_FUNCTION(int, shadows, (size_t i), {
  int total = g;
  for (int g = 0; g < 3; ++g) total += g;
  for (int k = 0, g = 1; k < 2; ++k) {
    total += g;
  }
  total += g * origin.x;
  {
    const int first = 1, g = 2 * physics::g, norm = physics::norm(g, origin);
    total += first + norm;
  }
  return total + g + (int)i;
});
} // namespace physics

BOOST_AUTO_TEST_CASE(local_names_hide_definitions_within_their_scope) { check_as_on_host(physics::shadows, 6); }

ASTERISM_FUNCTION(float, idioms, (size_t i), {
  static const float steps[2] = {1, 2};
  const float x = (float)i;
  float table[2][2] = {{x, 2 * x}, {3 * x, 4 * x}};
  float(*rows)[2] = table;
  const float kept = std::max(NAN, x);
  return rows[i % 2][size_t(x) / 2 % 2] + steps[i % 2] + (float)abs((unsigned)i) + (isnan(kept) ? 100.0f : 0.0f);
});
ASTERISM_FUNCTION(int, referred, (size_t i, const ast::Vec<physics::Point>& points), {
  const physics::Point& point = points(i);
  return point.x & point.y;
});

BOOST_AUTO_TEST_CASE(local_arrays_casts_and_references) {
  check_as_on_host(idioms, 1000);
  ast::Vector<int> out(1);
  ast::Map(referred)(out, ast::indices(1), ast::whole(ast::Vector<physics::Point>{{6, 3}}));
  check_elements(out, {2});
}

ASTERISM_STRUCT(Place, { int* value; });
ASTERISM_FUNCTION(void, cross, (physics::Point * out, const physics::Point& in), {
  out->x = in.y;
  out->y = in.x + 1;
});
ASTERISM_FUNCTION(void, add_twice, (int out[1], const int& amount), {
  for (int turn = 0; turn < 2; ++turn) out[0] += amount;
});
ASTERISM_FUNCTION(void, pass_on, (Place place, int const& amount), { add_twice(place.value, amount); });
ASTERISM_FUNCTION(void, add_wide, (int* out, const long& amount), {
  *out += (int)amount;
  *out += (int)amount;
});
ASTERISM_FUNCTION(int, changed_meanwhile, (size_t i), {
  physics::Point point = {(int)i, 7};
  physics::Point* const at = &point;
  cross(&point, point);
  cross(at, physics::origin);
  cross(at, *at);
  add_twice(&point.x, (*at).x);
  int values[2] = {(int)i + 1, 3};
  add_twice(values, values[i % 2]);
  add_twice(values, values[0] + 0);
  const Place place = {values};
  pass_on(place, (values[0]));
  add_wide(values, values[0]);
  return 1000 * values[0] + 10 * point.x + point.y;
});

ASTERISM_FUNCTION(int*, second_of, (int* values), { return values + 1; });
ASTERISM_FUNCTION(void, raise_another, (int* out, const int& by), {
  if (out != &by) *out += by;
});
ASTERISM_FUNCTION(void, add_first, (int* out, const int* const& values), { *out += values[0]; });
ASTERISM_FUNCTION(int, reached_otherwise, (size_t i), {
  int values[2] = {1, 2};
  int* const second = values + 1;
  const long wide = 3;
  add_twice(second, *(values + 1));
  add_twice(second, *second_of(values));
  add_twice(second, (i % 2 == 0 ? values[1] : values[0]));
  add_wide(second, i % 3 == 0 ? values[1] : wide);
  raise_another(second, values[i % 2]);
  add_first(second, values);
  return values[1];
});

BOOST_AUTO_TEST_CASE(a_reference_sees_what_a_pointer_writes) {
  BOOST_TEST(changed_meanwhile(0) == 144165);
  check_as_on_host(changed_meanwhile, 6);
  BOOST_TEST(reached_otherwise(0) == 386);
  check_as_on_host(reached_otherwise, 6);
}

ASTERISM_FUNCTION(int, beyond_any_pointer, (size_t i), {
  int sum = 0;
  int step = (int)i;
  const int other = 7;
  add_twice(&sum, ++step);
  add_twice(&sum, i < 2 ? step : i < 4 ? other : step);
  add_twice(&sum, i < 2 ? sum : i < 4 ? other : 1);
  return sum + (sum & step) + (other & (step - 1));
});
ASTERISM_FUNCTION(int, through_moving_pointers, (size_t i), {
  int values[2] = {(int)i + 1, 2};
  int* cursor = values;
  add_twice(values, *cursor++);
  add_twice(values, *--cursor);
  add_twice(values + 1, second_of(values)[0]);
  add_twice(values + 1, (cursor + 1)[0]);
  physics::Point points[2] = {{1, 2}, {3, 4}};
  add_twice(&points[1].x, (points + 1)->x);
  return 10000 * values[0] + 100 * values[1] + points[1].x;
});

BOOST_AUTO_TEST_CASE(a_reference_follows_any_pointer_expression) {
  BOOST_TEST(through_moving_pointers(0) == 163212);
  check_as_on_host(through_moving_pointers, 3);
}

BOOST_AUTO_TEST_CASE(a_copy_serves_for_a_reference_that_no_pointer_reaches) { check_as_on_host(beyond_any_pointer, 6); }

ASTERISM_FUNCTION(size_t, global_math, (size_t i),
                  { return 100 * sizeof(::sqrt(1.0f)) + 10 * sizeof(::abs(1L)) + (size_t)::floorf((float)i + 0.5f); });

BOOST_AUTO_TEST_CASE(math_of_the_global_namespace_has_the_overloads_of_its_file) {
  for_each_cut(2, [] {
    check_elements(on_devices(global_math, 2), {480, 481});
    if (devices_under_test() != std::vector{ast::Device::Cuda}) check_elements(global_math_in_other_file(), {848, 849});
  });
}

BOOST_AUTO_TEST_CASE(two_files_may_use_one_name) {
  for_each_cut(3, [] {
    ast::Vector<int> v{1, 2, 3};
    ast::Map(scale)(v, v);
    check_elements(v, {2, 4, 6});
    if (devices_under_test() != std::vector{ast::Device::Cuda}) check_elements(scale_in_other_file(v), {21, 41, 61});
  });
}

#define TAPS 3
ASTERISM_TYPEDEF(double, real);
ASTERISM_CONSTANT(size_t, room, TAPS + 1);
ASTERISM_CONSTANT(real, weights[TAPS], {0.25, -0.5, 4});
ASTERISM_CONSTANT(short, table[2][2], {{1, -2}, {3, -4}});
ASTERISM_STRUCT(Inner, {
  char tag;
  real value;
});
ASTERISM_STRUCT(Outer, {
  bool flag;
  Inner inner[room];
  int64_t wide;
});
ASTERISM_CONSTANT(Inner, inners[2], {{'a', 1.5}, {'b', -2.5}});
ASTERISM_FUNCTION(void, twice, (real * value), { *value *= 2; });
ASTERISM_FUNCTION(real, mixture, (std::size_t i), {
  real local[room] = {0};
  for (size_t k = 0; k < TAPS; ++k) local[k] = weights[k] * table[i % 2][k % 2];
  Outer outer;
  outer.flag = i > 2 && !(i == 4);
  outer.inner[1] = inners[i % 2];
  outer.wide = (1LL << 40) + 1'000;
  const unsigned long long mask = 0xffULL;
  twice(&local[i % TAPS]);
  return local[0] + local[1] + local[2] + outer.inner[1].value + (outer.flag ? outer.inner[1].tag : '\'') +
         (real)outer.wide + double(i & mask) + sizeof(Outer) +
         (DBL_MAX > FLT_MAX && (double)INT_MAX < INFINITY ? 1e+2 : 0);
});
ASTERISM_FUNCTION(real, first_of, (size_t i, ast::Vec<real> v), { return v(0) + (real)i; });

BOOST_AUTO_TEST_CASE(typedefs_constants_structs_and_macros) {
  check_as_on_host(mixture, 6);
  ast::Vector<double> out(2);
  ast::Map(first_of)(out, ast::indices(2), ast::whole(ast::Vector<double>{0.5}));
  check_elements(out, {0.5, 1.5});
}

ASTERISM_FUNCTION(double, math, (size_t i), {
  const float x = 0.75f;
  const int n = -3;
  const double results[] = {abs(-x),
                            (double)(abs(n) - 4),
                            (double)min(n, 2),
                            max(x, 2),
                            min(x, NAN),
                            max(NAN, x),
                            fmax(x, 0.0),
                            fmin(n, x),
                            rsqrt(x),
                            rsqrtf(x),
                            sqrtf(x),
                            sqrt(2),
                            std::pow(x, 2),
                            pow(2, n),
                            powf(x, x),
                            atan2(n, x),
                            hypot(x, n),
                            fma(x, 2, 1.0),
                            fmod(n, x + 1),
                            remainder(5, x),
                            fdim(x, n),
                            copysign(x, n),
                            nextafter(x, 1.0f),
                            ldexp(x, n),
                            exp(x),
                            exp2(x),
                            expm1(x),
                            log(x),
                            log2(x),
                            log10(x),
                            log1p(x),
                            sin(x),
                            cos(x),
                            tan(x),
                            asin(x),
                            acos(x),
                            atan(x),
                            sinh(x),
                            cosh(x),
                            tanh(x),
                            asinh(x),
                            acosh(x + 1),
                            atanh(x),
                            erf(x),
                            erfc(x),
                            tgamma(x),
                            lgamma(x),
                            cbrt(x),
                            floor(-x),
                            ceil(x),
                            round(2.5f),
                            rint(2.5f),
                            trunc(-x),
                            fabs(-x),
                            fabsf(-x),
                            (double)isnan(x),
                            (double)isinf(INFINITY),
                            (double)isfinite(x),
                            (double)signbit(-x),
                            (double)sizeof(sqrt(x)),
                            (double)sizeof(sqrt(2)),
                            M_PI};
  return i < sizeof results / sizeof results[0] ? results[i] : 0;
});

BOOST_AUTO_TEST_CASE(math_functions_have_their_cpp_meaning) {
  BOOST_TEST(math(0) == 0.75);
  BOOST_TEST(math(1) == -1);
  BOOST_TEST(math(4) == 0.75);
  for_each_cut(64, [] {
    const auto results = on_devices(math, 64).to_vector();
    for (size_t i = 0; i < results.size(); ++i) BOOST_TEST(std::abs(results[i] - math(i)) <= 2e-6, "result " << i);
  });
}

ASTERISM_CONSTANT(float, awkward[4], {1 + FLT_EPSILON, 1.0f / 3, std::numeric_limits<float>::infinity(), -0.0f});
ASTERISM_CONSTANT(double, third, 1.0 / 3);
ASTERISM_FUNCTION(double, pick, (ast::Region1D<float> r, size_t i, float uniform, size_t which), {
  return i == 0 ? r(-1) : i == 1 ? uniform : i == 2 ? awkward[which] : third;
});

BOOST_AUTO_TEST_CASE(values_arrive_bit_for_bit_in_any_locale) {
  struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new Comma));
  for_each_cut(4, [] {
    for (size_t which = 0; which < 4; ++which) {
      const float value = awkward[which];
      ast::Vector<double> out(4);
      ast::MapOverlap(pick)
          .radius(1)
          .edge(ast::Edge::Pad)
          .pad(value)(out, ast::Vector<float>(4), ast::indices(4), value, which);
      check_elements(out, {value, value, value, 1.0 / 3});
      BOOST_TEST(std::signbit(out.read()[2]) == std::signbit(value));
    }
  });
  std::locale::global(before);
}

ASTERISM_STRUCT(Triple, { long x, y, z; });
ASTERISM_FUNCTION(Triple, turned, (Triple a), { return Triple{a.y, a.z, a.x}; });
ASTERISM_FUNCTION(long, with_braces, (size_t i, ast::Vec<long> v), {
  const long x{lround(0.75 * (double)i - 2)};
  const Triple a{x, labs(x), v[(size_t)v[i % 2]]}, none{};
  const Triple b = turned(a);
  return b.x + 10 * b.y + 100 * b.z + none.z + llrint(2.5f);
});

BOOST_AUTO_TEST_CASE(braces_brackets_and_rounding_to_integers) {
  const std::vector<long> lookups{2, 0, 7};
  ast::Vector<long> out(6);
  for (const ast::Device kind : devices_under_test()) {
    ast::Map(with_braces).on(kind)(out, ast::indices(6), ast::whole(ast::Vector<long>(lookups)));
    check_elements(out, tabulate(6, [&](size_t i) { return with_braces(i, ast::Vec<long>{lookups.data(), 3}); }));
  }
}

ASTERISM_FUNCTION(long, with_enums, (size_t i), {
  enum Step { first = 1, second };
  const enum Step step = first;
  const enum {
    low,
    high,
  } level = i > 2 ? high : low;
  const long unsigned long wide = i;
  return (step - second) * 10L + (level - 3) * 100L + (long)sizeof(wide);
});

BOOST_AUTO_TEST_CASE(local_enums_and_long_long_in_any_order) { check_as_on_host(with_enums, 6); }

ASTERISM_FUNCTION(long, with_checks, (size_t i), {
  assert(i < 100 && "an index");
  if (i > 100) printf("%zu is too large by %lld%%\n", i, static_cast<long long>(i) - 100);
  return static_cast<long>(static_cast<unsigned char>(100 * i)) - 1;
});

BOOST_AUTO_TEST_CASE(assertions_printing_and_static_casts) { check_as_on_host(with_checks, 6); }

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(not_portable)

namespace air {
ASTERISM_CONSTANT(int, density, 1);
ASTERISM_TYPEDEF(char, amount);
ASTERISM_FUNCTION(int, drag, (int speed), { return speed; });
} // namespace air
namespace water {
constexpr int density = 1000;
using amount = int;
static ASTERISM_HOST_DEVICE int drag(int speed) { return 1000 * speed; }
static ASTERISM_HOST_DEVICE int cbrt(int speed) { return 1000 * speed; }
ASTERISM_FUNCTION(int, by_constant, (int x), { return density * x; });
ASTERISM_FUNCTION(int, by_type, (int x), { return (amount)(1000 * x); });
ASTERISM_FUNCTION(int, by_function, (int x), { return drag(x); });
ASTERISM_FUNCTION(int, by_qualifier, (int x), { return water::drag(x); });
ASTERISM_FUNCTION(int, by_math_name, (int x), { return water::cbrt(x); });
} // namespace water

BOOST_AUTO_TEST_CASE(a_plain_name_is_never_taken_for_a_portable_one_elsewhere,
                     *boost::unit_test::precondition(Needs{ast::Device::OpenCl})) {
  const auto check = [](const auto& function, std::string_view hint) {
    const ast::Vector<int> in(1000, 2);
    ast::Vector<int> out(in.size());
    check_refused([&] { ast::Map(function).on(ast::Device::OpenCl)(out, in); }, {hint});
    if (!is_under_test(ast::Device::Cpu)) return;
    with_cut(100, [&] { ast::Map(function)(out, in); });
    check_elements(out, std::vector(in.size(), 2000));
  };
  check(water::by_constant, "air::density");
  check(water::by_type, "air::amount");
  check(water::by_function, "air::drag");
  check(water::by_qualifier, "air::drag");
  check(water::by_math_name, "water::cbrt");
}

using plain_alias = int;
constexpr int line_of_broken = __LINE__ + 1;
ASTERISM_FUNCTION(int, broken, (int x), { return (plain_alias)x; });
ASTERISM_FUNCTION(int, calls_broken, (int x), { return 1 + broken(x); });

BOOST_AUTO_TEST_CASE(a_failed_opencl_build_is_an_error, *boost::unit_test::precondition(Needs{ast::Device::OpenCl})) {
  ast::Vector<int> out{7};
  check_refused([&] { ast::Map(calls_broken).on(ast::Device::OpenCl).name("mine")(out, ast::Vector<int>{1}); },
                {"mine", "OpenCL build failed in broken (", "portable.cpp:" + std::to_string(line_of_broken) + ")",
                 "`return ( plain_alias ) x ;`", "'plain_alias'"});
  check_elements(out, {7});
}

BOOST_AUTO_TEST_CASE(other_workers_run_what_opencl_cannot_build,
                     *boost::unit_test::precondition(Needs{ast::Device::OpenCl}) *
                         boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  ast::Vector<int> out(100000);
  for_each_cut(out.size(), [&] { ast::Map(calls_broken).name("partly mine")(out, out); });
  check_elements(out, std::vector(out.size(), 5));
  BOOST_TEST(ast::report().at("partly mine").opencl.left_out.find("failed in broken (") != std::string::npos);
  check_refused([&] { ast::Map(calls_broken).split({.cpu = 1, .opencl = 1})(out, out); }, {"failed in broken ("});
}

ASTERISM_FUNCTION(int, stepped, (int x), {
  portable::add_twice(&x, ++x);
  return x;
});
ASTERISM_FUNCTION(int, assigned, (int x), {
  int values[1] = {x};
  portable::add_twice(values, values[0] += x > 0 ? 1 : 2);
  return values[0];
});
ASTERISM_FUNCTION(int, chosen_twice, (int x), {
  int one = 1;
  int two = 2;
  portable::add_twice(&one, x < 0 ? two : x < 9 ? one : x);
  return one;
});
ASTERISM_FUNCTION(int, chosen_member, (int x), {
  portable::physics::Point one = {1, 2};
  portable::physics::Point two = {3, 4};
  portable::add_twice(&one.x, (x < 9 ? one : two).x);
  return one.x;
});
ASTERISM_FUNCTION(int, chosen_or_constant, (int x), {
  portable::physics::Point one = {1, 2};
  portable::cross(&one, x < 9 ? one : portable::physics::origin);
  return one.y;
});

BOOST_AUTO_TEST_CASE(a_reference_that_c_cannot_follow_is_refused,
                     *boost::unit_test::precondition(Needs{ast::Device::OpenCl})) {
  ast::Vector<int> x(1);
  check_refused([&] { ast::Map(stepped).on(ast::Device::OpenCl)(x, x); }, {"stepped (", "`amount` of `add_twice`"});
  check_refused([&] { ast::Map(assigned).on(ast::Device::OpenCl)(x, x); }, {"would be a copy"});
  check_refused([&] { ast::Map(chosen_twice).on(ast::Device::OpenCl)(x, x); }, {"would be a copy"});
  check_refused([&] { ast::Map(chosen_member).on(ast::Device::OpenCl)(x, x); }, {"would be a copy"});
  check_refused([&] { ast::Map(chosen_or_constant).on(ast::Device::OpenCl)(x, x); }, {"would be a copy"});
}

// nvcc refuses these itself.
#ifndef __CUDACC__
ASTERISM_FUNCTION(int, highest_bit, (size_t x), { return 63 - __builtin_clzll(x) + 100 * __builtin_popcountll(x); });
ASTERISM_FUNCTION(double, wide_local, (double x), {
  const long double wide = x;
  return (double)(wide + 1 - 1);
});
ASTERISM_FUNCTION(double, wide_literal, (double x), { return (double)(x + 1.0L - 1); });
ASTERISM_FUNCTION(double, wide_builtin, (double x), { return (double)__builtin_sqrtl(x); });
ASTERISM_FUNCTION(double, size_of_a_truth, (double x), { return sizeof(x < 1); }); // NOLINT(bugprone-sizeof-expression)
ASTERISM_FUNCTION(double, is_itself, (const double& a, const double& b), { return &a == &b ? 1 : 0; });

BOOST_AUTO_TEST_CASE(what_would_mean_something_else_is_mapped_or_refused,
                     *boost::unit_test::precondition(Needs{ast::Device::OpenCl})) {
  ast::Vector<int> bit(1);
  ast::Map(highest_bit).on(ast::Device::OpenCl)(bit, ast::Vector<size_t>{1024});
  check_elements(bit, {110});
  ast::Vector<double> x(1);
  check_refused([&] { ast::Map(wide_local).on(ast::Device::OpenCl)(x, x); }, {"wide_local (", "long double"});
  check_refused([&] { ast::Map(wide_literal).on(ast::Device::OpenCl)(x, x); }, {"wide_literal (", "long double"});
  check_refused([&] { ast::Map(wide_builtin).on(ast::Device::OpenCl)(x, x); }, {"__builtin_sqrtl"});
  check_refused([&] { ast::Map(size_of_a_truth).on(ast::Device::OpenCl)(x, x); }, {"sizeof"});
  check_refused([&] { ast::Map(is_itself).on(ast::Device::OpenCl)(x, x, x); }, {"compare indices"});
}
#endif

#pragma pack(push, 1)
ASTERISM_STRUCT(Packed, {
  char tag;
  int value;
});
#pragma pack(pop)
ASTERISM_FUNCTION(char, tag_of, (Packed packed), { return packed.tag; });

BOOST_AUTO_TEST_CASE(a_struct_with_another_layout_is_an_error,
                     *boost::unit_test::precondition(Needs{ast::Device::OpenCl})) {
  ast::Vector<char> out(1);
  check_refused([&] { ast::Map(tag_of).on(ast::Device::OpenCl)(out, ast::Vector<Packed>(1)); },
                {"Packed_must_have_the_same_layout"});
}

BOOST_AUTO_TEST_SUITE_END()
