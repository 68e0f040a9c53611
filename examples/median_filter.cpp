// Specks a striped picture with noise, and removes that with the median of each 5 x 5 patch.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

// A median keeps the edges of straight stripes exactly.
ASTERISM_FUNCTION(uint8_t, stripes, (ast::Index2D at), { return (uint8_t)(40 + at.col / 64 * 25); });
ASTERISM_FUNCTION(uint8_t, specked, (uint8_t level, ast::Random r), {
  const float chance = ast::uniform(&r);
  return chance < 0.01f ? 0 : chance > 0.99f ? 255 : level;
});

// Finds it bit by bit, which needs no sorting and no branch.
ASTERISM_FUNCTION(uint8_t, median, (ast::Region2D<uint8_t> patch), {
  int found = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    int at_least = 0;
    for (int down = -2; down <= 2; ++down)
      for (int across = -2; across <= 2; ++across) at_least += patch(down, across) >= found + bit ? 1 : 0;
    found += at_least > 12 ? bit : 0;
  }
  return (uint8_t)found;
});

ASTERISM_FUNCTION(int, differs, (uint8_t a, uint8_t b), { return a != b ? 1 : 0; });

const char* const example::usage = "[PICTURE]\nWrites median.png, with the noisy picture above the filtered one.";

void example::run(const Arguments& arguments) {
  constexpr std::size_t rows = 256;
  constexpr std::size_t cols = 512;
  ast::Matrix<std::uint8_t> noisy(rows, cols);
  ast::Matrix<std::uint8_t> filtered(rows, cols);
  const auto clean = ast::lazy(stripes, ast::indices(rows, cols));
  ast::Map(specked)(noisy, clean, ast::random(1));
  ast::MapOverlap(median).radius(2, 2).edge(ast::Edge::Reflect)(filtered, noisy);

  const auto spoilt = ast::MapReduce(differs, std::plus<>{});
  check("the part that noise spoils", spoilt(noisy, clean) / double{rows * cols}, 0.02, 0.002);
  check("the part that stays spoilt", spoilt(filtered, clean) / double{rows * cols}, 0, 1e-4);
  ast::Matrix<float> both(2 * rows, cols);
  ast::copy(ast::slice(both, 0, rows), noisy);
  ast::copy(ast::slice(both, rows, rows), filtered);
  write_picture(arguments.empty() ? "median.png" : arguments[0], both, 0, 255);
}
