// The transmission loss of a 150 Hz source in 100 m of water over a hard bottom, as a sum of normal modes. A sum over
// the source's mirror images must give the same.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

ASTERISM_CONSTANT(double, pi, 3.141592653589793);
ASTERISM_CONSTANT(double, water_depth, 100);
ASTERISM_CONSTANT(double, source_depth, 36);
// The imaginary part is the water's absorption.
ASTERISM_CONSTANT(ast::Complex, wave_number, {2 * pi * 150 / 1500, 2e-4});

ASTERISM_FUNCTION(double, vertical_number, (size_t mode), { return ((double)mode + 0.5) * pi / water_depth; });

// How strongly the source stirs a mode, times that mode's shape.
ASTERISM_FUNCTION(ast::Complex, mode_at_depth, (double depth, size_t mode), {
  return ast::cmake(0, 2 * pi / water_depth * sin(vertical_number(mode) * source_depth) *
                           sin(vertical_number(mode) * depth));
});

// A Hankel function, in its form for many wavelengths.
ASTERISM_FUNCTION(ast::Complex, mode_at_range, (size_t mode, double range), {
  const ast::Complex square =
      ast::csub(ast::cmul(wave_number, wave_number), ast::cmake(pow(vertical_number(mode), 2), 0));
  const ast::Complex x = ast::cscale(ast::csqrt(square), range);
  return ast::cdiv(ast::cexp(ast::cmake(-x.im, x.re - pi / 4)), ast::csqrt(ast::cscale(x, pi / 2)));
});

// Images lie in pairs, two depths apart. Each reflection at the surface turns the sign.
ASTERISM_FUNCTION(ast::Complex, from_image, (size_t image, size_t images, double depth, double range), {
  const size_t pair = image / 2;
  const double side = image % 2 == 0 ? 1 : -1;
  const double distance =
      hypot(range, depth - side * source_depth - (2 * (double)pair - (double)images / 2) * water_depth);
  return ast::cpolar((pair % 2 == 0 ? side : -side) * exp(-wave_number.im * distance) / distance,
                     wave_number.re * distance);
});

// In decibels, from the level at 1 m.
ASTERISM_FUNCTION(float, loss, (ast::Complex pressure), { return (float)(-10 * log10(ast::cnorm(pressure))); });

const char* const example::usage =
    "[PICTURE]\nWrites sound.png: the loss from 30 to 75 dB, by depth and by range up to 3 km.";

void example::run(const Arguments& arguments) {
  constexpr std::size_t modes = 24;
  ast::Vector<double> depths(400);
  ast::Vector<double> ranges(1200);
  ast::iota(depths, 0.25, 0.25);
  ast::iota(ranges, 2.5, 2.5);

  ast::Matrix<ast::Complex> down(depths.size(), modes);
  ast::Matrix<ast::Complex> along(modes, ranges.size());
  ast::Matrix<ast::Complex> pressure(depths.size(), ranges.size());
  ast::MapPairs(mode_at_depth)(down, depths, ast::indices(modes));
  ast::MapPairs(mode_at_range)(along, ast::indices(modes), ranges);
  ast::blas::gemm(pressure, down, along);
  ast::Matrix<float> decibels(depths.size(), ranges.size());
  ast::Map(loss)(decibels, pressure);

  constexpr std::size_t images = 2000;
  const ast::Complex mirrored = ast::MapReduce(from_image, ast::cadd)(ast::indices(images), images, 50.0, 2000.0);
  check("the loss at 50 m depth and 2 km range", decibels.read()(199, 799), loss(mirrored), 0.05);
  write_picture(arguments.empty() ? "sound.png" : arguments[0], decibels, 75, 30);
}
