// Each part of C++ that the translator takes gives on a device what it gives on the host.
#include "support/harness.hpp"

#include <asterism/outputs.hpp>
#include <asterism/wrap.hpp>

#include <Eigen/Dense>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <complex>
#include <numeric>
#include <optional>
#include <tuple>
#include <variant>

namespace {

std::vector<int> inputs() {
  std::vector<int> all = random_ints(200, 1, 1000);
  all.insert(all.end(), {0, 1, -1, 255, -256});
  return all;
}

template <class F>
void check_like_host(const F& function, double tolerance = 0) {
  const std::vector<int> given = inputs();
  using Result = decltype(function(0));
  for (const ast::Device kind : devices_under_test()) {
    ast::Vector<Result> out(given.size());
    ast::Map(function).on(kind)(out, ast::Vector<int>(given));
    const auto found = out.read();
    const auto is_right = [&](int input, Result actual) {
      const Result wanted = function(input);
      return actual == wanted || std::abs(double(actual) - double(wanted)) < tolerance * (1 + std::abs(double(wanted)));
    };
    const auto [input, wrong] = std::mismatch(given.begin(), given.end(), found.begin(), is_right);
    if (input != given.end()) BOOST_ERROR(*input << " gives " << *wrong << ", not " << function(*input));
  }
}

template <class T>
struct Triple {
  T x, y, z;

  friend Triple operator+(Triple a, const Triple& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  Triple& operator*=(T factor) {
    x *= factor, y *= factor, z *= factor;
    return *this;
  }
  [[nodiscard]] T dot(const Triple& other) const { return x * other.x + y * other.y + z * other.z; }
  auto operator<=>(const Triple&) const = default;
};

enum class Phase : std::uint8_t { Solid, Liquid, Gas };
constexpr std::array<short, 5> primes{2, 3, 5, 7, 11};

int weight(Phase phase) {
  switch (phase) {
  case Phase::Solid: return 17;
  case Phase::Liquid: return -4;
  default: return 1;
  }
}
int weight(double number) { return static_cast<int>(number * 2); }

template <int Exponent>
struct Power {
  long factor;

  long operator()(long x) const {
    if constexpr (Exponent == 0) return factor;
    else return x * Power<Exponent - 1>{factor}(x);
  }
};

int doubled(int x) { return 2 * x; }
int negated(int x) { return -x; }

template <int Step>
auto stepper() {
  return [](int x) { return x + Step; };
}

auto twice(auto function) {
  return [function](int x) { return function(function(x)); };
}

auto adding(auto... terms) {
  return
      [all = std::tuple(terms...)](int x) { return std::apply([=](auto... each) { return (x + ... + each); }, all); };
}

struct Spring {
  long stiffness;

  [[nodiscard]] auto force() const {
    return [*this](int x) { return -stiffness * x; };
  }
};

struct Metres {
  float length;
  operator float() const { return length; }
};
ASTERISM_FUNCTION(float, halved, (float x), { return x / 2; });

struct Material {
  const char* name;
  int density;
};
constexpr std::array<Material, 2> materials{{{"iron", 7874}, {"water", 997}}};

} // namespace

BOOST_FIXTURE_TEST_SUITE(language, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(classes_templates_overloads_and_enums) {
  check_like_host([](auto x) {
    Triple<long> a{x, x + 1, 3};
    Triple<float> b{1, float(x), 2};
    auto& alias = a;
    alias *= 2;
    const auto [first, second, third] = a + a;
    return first + second * third + long((b + b).dot({2, 1, 2})) + (a < Triple<long>{10, 0, 0} ? 1 : 0) +
           weight(static_cast<Phase>(x & 3)) + weight(x * 0.25) + primes[unsigned(x) % 5];
  });
}

BOOST_AUTO_TEST_CASE(captures_keep_their_meaning_whatever_their_order) {
  int a = inputs()[0];
  int b = inputs()[1];
  char letter = 'q';
  double scale = 0.5;
  const std::array<Triple<short>, 2> table{{{1, 2, 3}, {4, 5, static_cast<short>(a)}}};
  check_like_host([=, sum = a + b](auto x) {
    const auto inner = [=](int y) { return b * y; };
    for (int turn = 0; turn < letter; turn += b * b + 1) x += a;
    return scale * x + inner(x & 7) + table[x & 1].z + sum;
  });
  check_like_host(adding(a, scale, letter));
  check_like_host(Spring{a}.force());
}

BOOST_AUTO_TEST_CASE(functions_that_look_alike_are_told_apart) {
  // clang-format off
  check_like_host([](int x) { return x + 1; }); check_like_host([](int x) { return x + 2; });
  // clang-format on
  check_like_host(stepper<3>());
  check_like_host(stepper<4>());
  check_like_host(twice([](int x) { return x - 1; }));
  check_like_host(twice([](int x) { return x * 5; }));
  const auto scaled_by = [](auto factor) { check_like_host([=](int x) { return double(factor) * x; }); };
  scaled_by(2.5);
  scaled_by(0.25F);
  check_like_host(Power<2>{3});
  check_like_host(Power<3>{3});
  for (int (*const function)(int) : {doubled, negated}) check_like_host(function);
}

BOOST_AUTO_TEST_CASE(the_hosts_macros_hold) {
  check_like_host([](int x) {
#ifdef __clang__
    x += 100;
#endif
    return x + __GNUC__;
  });
}

BOOST_AUTO_TEST_CASE(the_standard_librarys_small_types_and_algorithms) {
  check_like_host([](int x) {
    std::array<int, 5> all{x, 7, x % 11, -x, 3};
    const auto [least, most] = std::ranges::minmax_element(all);
    std::swap(*least, *most);
    std::ranges::rotate(all, all.begin() + (x & 3));
    std::optional odd(x);
    if (x % 2 == 0) odd.reset();
    const std::variant<int, float> either = x > 0 ? std::variant<int, float>(x) : 2.5F;
    const auto [narrow, wide] = std::tuple<char, long>(static_cast<char>(x), all[1]);
    assert(x < 5000);
    return narrow + wide * odd.value_or(3) + std::clamp(x, -9, 9) + std::max({x, 4, all[0]}) + std::gcd(x, 60) +
           std::accumulate(all.begin(), all.end(), 0L) + (std::ranges::find(all, 7) - all.begin()) +
           std::ranges::count_if(primes, [&](int prime) { return x % prime == 0; }) +
           std::visit([](auto value) { return 2 * static_cast<long>(value); }, either);
  });
}

BOOST_AUTO_TEST_CASE(bits_and_narrow_integers) {
  check_like_host([](int x) {
    const auto word = static_cast<unsigned>(x) * 0x9E3779B9U;
    const std::uint64_t wide = std::uint64_t{word} << (x & 31);
    const auto small = static_cast<std::uint16_t>(word);
    const struct {
      int low : 5;
      unsigned high : 11;
    } fields{(x & 15) - 8, word & 2047};
    int product = 0;
    std::uint64_t hash = __builtin_mul_overflow(x, 3'000'000, &product) ? 1 : 2;
    for (const std::uint64_t part : std::initializer_list<std::uint64_t>{
             std::rotl(word, x), std::rotr(wide, x), std::rotl(small, x), std::bit_ceil(word >> 9),
             __builtin_bswap64(wide), __builtin_bswap16(small), std::bit_cast<unsigned>(float(x)), fields.high,
             std::uint64_t(fields.low / 3),
             std::uint64_t(std::popcount(wide) + 64 * std::countl_zero(small) + 4096 * std::countr_zero(word)),
             std::uint64_t(static_cast<signed char>(x) >> 2), word > 99 ? word - 99 : 0, std::uint64_t(std::abs(x))})
      hash = hash * 1000003 + part;
    return hash;
  });
}

BOOST_AUTO_TEST_CASE(math_and_complex_numbers) {
  check_like_host(
      [](int x) {
        const float y = float(x) / 64;
        int exponent = 0;
        double whole = 0;
        const std::complex<float> z(y, 2);
        const std::complex<double> w =
            std::exp(std::complex<double>(0.1, y)) / std::sqrt(std::complex<double>(z * z + z));
        return std::sin(y) + std::pow(2.0, y / 8) + std::hypot(y, 1.F) + std::frexp(y, &exponent) +
               std::modf(y * 1.0, &whole) + std::ldexp(y, 2) + double(std::lround(y)) + std::fmod(y, 3.F) +
               std::lerp(1.F, 3.F, y) + std::abs(z) + std::arg(w) + std::norm(w) + (std::isnormal(y) ? 1 : 0) +
               (std::isnan(std::log(y)) ? 2 : 0) + (std::signbit(y) ? 4 : 0) + std::fpclassify(1 / y);
      },
      1e-4);
}

BOOST_AUTO_TEST_CASE(complex_functions_on_their_branch_cuts_and_far_out) {
  check_like_host(
      [](int x) {
        const std::complex<double> z(x % 3 == 0 ? x : x / 256.0, x % 5 == 0 ? 0.75 : x % 2 == 0 ? 0.0 : -0.0);
        const std::complex<double> near = z / 1024.0 + 0.125;
        double sum = 0;
        for (const std::complex<double> w : {std::sqrt(z), std::log(z + 0.01), std::tanh(z), std::asin(z), std::acos(z),
                                             std::acosh(z), std::asinh(z), std::atan(z), std::atanh(z * 1.001),
                                             std::sin(near), std::cos(near), std::tan(near), std::pow(near, near)})
          sum = 1.1 * sum + w.real() + 0.7 * w.imag();
        return sum;
      },
      1e-9);
}

BOOST_AUTO_TEST_CASE(bytes_compare_and_tables_may_have_names) {
  check_like_host([](int x) {
    const std::array<unsigned char, 3> bytes{1, static_cast<unsigned char>(x), 2};
    return materials[x & 1].density + (std::array{x, 1, 2} == std::array{255, 1, 2} ? 1 : 0) +
           (bytes < std::array<unsigned char, 3>{1, 100, 0} ? 2 : 0);
  });
}

BOOST_AUTO_TEST_CASE(a_portable_function_gets_the_users_conversions) {
  for (const ast::Device kind : devices_under_test()) {
    ast::Vector<float> out(1);
    ast::Map(halved).on(kind)(out, ast::Vector<Metres>(1, Metres{3}));
    check_elements(out, {1.5F});
  }
}

BOOST_AUTO_TEST_CASE(eigens_fixed_sizes) {
  check_like_host(
      [](int x) {
        const Eigen::Vector4d v(x, 1, 2, 3);
        const Eigen::Vector3d u = v.head<3>().cross(Eigen::Vector3d::UnitX()).normalized();
        const Eigen::Matrix3d m = u * u.transpose() + Eigen::Matrix3d::Identity();
        return (m.inverse() * v.tail<3>()).sum() + v.dot(v);
      },
      1e-9);
}

BOOST_AUTO_TEST_CASE(an_eigen_vector_is_wrapped_and_there_are_32_outputs) {
  for (const ast::Device kind : devices_under_test()) {
    Eigen::VectorXi numbers = Eigen::VectorXi::LinSpaced(3, 1, 3);
    std::vector columns(32, ast::Vector<int>(3));
    const auto multiples = [](int x) {
      std::array<int, 32> all{};
      for (int factor = 0; int& each : all) each = x * factor++;
      return all;
    };
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      ast::Map(multiples).on(kind)(ast::outputs(columns[Index]...), ast::wrap(numbers));
    }(std::make_index_sequence<32>{});
    check_elements(columns[31], {31, 62, 93});
  }
  Eigen::MatrixXi matrix(3, 3);
  auto row = matrix.row(1);
  check_refused([&] { static_cast<void>(ast::wrap(row)); }, {"gaps"});
}

BOOST_AUTO_TEST_SUITE_END()
