// usage: asterism-translated-benchmark opencl|cuda [LOG2_SIZE]. Times translated functions beside the same ones as
// macros.
#include "timing.hpp"

#include <asterism/asterism.hpp>

#include <complex>
#include <cstdio>

namespace ast = asterism;

namespace {

ASTERISM_FUNCTION(float, axpy, (float x, float y, float a), { return a * x + y; });
ASTERISM_FUNCTION(float, product, (float x, float y), { return x * y; });
ASTERISM_FUNCTION(float, five_points, (ast::Region2D<float> r),
                  { return r(0, 0) / 2 + (r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1)) / 8; });
ASTERISM_FUNCTION(float, largest_near, (ast::Region2D<float> r), {
  float largest = 0;
  for (int down = -r.radius[0]; down <= r.radius[0]; ++down)
    for (int across = -r.radius[1]; across <= r.radius[1]; ++across) largest = std::max(largest, r(down, across));
  return largest;
});
ASTERISM_FUNCTION(float, orbit, (float x), {
  const ast::ComplexF c = ast::cmakef(x / 8, 0.1F);
  ast::ComplexF z = c;
  for (int step = 0; step < 30; ++step) z = ast::caddf(ast::cmulf(z, z), c);
  return ast::cnormf(z);
});
ASTERISM_STRUCT(Place, { float x, y, z; });
ASTERISM_FUNCTION(float, potential, (Place a, Place b), {
  const Place d = {a.x - b.x, a.y - b.y, a.z - b.z};
  return 1 / sqrt(d.x * d.x + d.y * d.y + d.z * d.z + 1);
});

Place operator-(Place a, Place b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

// `call` takes a function and leaves its result in `out`. The reference is the macro's result on CPUs.
void compare(const char* name, ast::Device device, const auto& out, const auto& call, const auto& macro,
             const auto& plain) {
  call(macro, ast::Device::Cpu);
  const std::vector<float> wanted = out.to_vector();
  const auto contender = [&](const char* form, const auto& function) {
    return benchmark::Contender{form, [&] { call(function, device); }, ast::wait,
                                [&](const benchmark::Check& check) { return check(out.to_vector()); }};
  };
  const auto is_right = [&](std::span<const float> found) {
    return std::ranges::equal(found, wanted, [](float a, float b) { return std::abs(a - b) <= 1e-3F * std::abs(b); });
  };
  benchmark::compare(name, {contender("macro", macro), contender("plain", plain)}, {.samples_a_round = 7}, is_right,
                     1.10);
}

void compare_all(ast::Device device, int log2_size) {
  const std::size_t side = std::size_t{1} << (log2_size / 2);
  ast::Matrix<float> x(side, side);
  ast::Matrix<float> out(side, side);
  ast::Map([](ast::Random random) { return 0.1F + ast::uniform(&random); })(x, ast::random(1));
  const ast::Matrix<float> y = x;

  compare(
      "saxpy", device, out, [&](const auto& f, ast::Device on) { ast::Map(f).on(on)(out, x, y, 2.F); }, axpy,
      [](auto a, auto b, auto factor) { return factor * a + b; });
  ast::Vector<float> sums(side);
  compare(
      "dot by rows", device, sums,
      [&](const auto& f, ast::Device on) { ast::MapReduce(f, std::plus<>{}).on(on).rows(sums, x, y); }, product,
      [](float a, float b) { return a * b; });
  const auto stencil = [&](int radius) {
    return [&, radius](const auto& f, ast::Device on) { ast::MapOverlap(f).radius(radius, radius).on(on)(out, x); };
  };
  compare("5 points", device, out, stencil(1), five_points,
          [](const auto& r) { return r(0, 0) / 2 + (r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1)) / 8; });
  compare("5 x 5 maximum", device, out, stencil(2), largest_near, [](const auto& r) {
    float largest = 0;
    for (int down = -r.radius[0]; down <= r.radius[0]; ++down)
      for (int across = -r.radius[1]; across <= r.radius[1]; ++across) largest = std::max(largest, r(down, across));
    return largest;
  });
  compare(
      "complex orbit", device, out, [&](const auto& f, ast::Device on) { ast::Map(f).on(on)(out, x); }, orbit,
      [](float real) {
        const std::complex c(real / 8, 0.1F);
        auto z = c;
        for (int step = 0; step < 30; ++step) z = z * z + c;
        return std::norm(z);
      });
  ast::Vector<Place> places(side);
  ast::Map([](ast::Random random) { return Place{ast::uniform(&random), ast::uniform(&random), 0}; })(places,
                                                                                                      ast::random(2));
  compare(
      "potentials", device, sums,
      [&](const auto& f, ast::Device on) { ast::MapPairsReduce(f, std::plus<>{}).on(on)(sums, places, places); },
      potential,
      [](Place a, Place b) {
        const auto [dx, dy, dz] = a - b;
        return 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 1);
      });
}

} // namespace

int main(int count, char** words) try {
  const std::string_view device = count > 1 ? words[1] : "";
  if (device != "opencl" && device != "cuda")
    throw std::runtime_error("usage: asterism-translated-benchmark opencl|cuda [LOG2_SIZE]");
  compare_all(device == "cuda" ? ast::Device::Cuda : ast::Device::OpenCl, count > 2 ? std::stoi(words[2]) : 24);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
