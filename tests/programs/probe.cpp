// A small program whose output, files and errors the shell tests look at.
#include "support/devices.hpp"

#include <asterism/arguments.hpp>
#include <asterism/error.hpp>
#include <asterism/map.hpp>
#include <asterism/map_reduce.hpp>
#include <asterism/matrix.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/scan.hpp>
#include <asterism/vector.hpp>

#include <cstdio>

ASTERISM_FUNCTION(float, reciprocal, (size_t i), { return 1 / (float)(i + 1); });

ASTERISM_FUNCTION(float, slope, (ast::Region2D<float> r), { return r(4, 0) * r(0, 1); });

int main() {
  try {
    constexpr std::size_t size = 3000001;
    ast::Vector<float> terms(size);
    for (int call = 0; call < 12; ++call) ast::Map(reciprocal).name("terms")(terms, ast::indices(size));
    const float sum = ast::Reduce(std::plus<>{})(terms);
    ast::Scan(std::plus<>{})(terms, terms);
    const ast::Matrix<float> grid(1000, 1000, 0.37f);
    const float slopes = ast::MapReduce(slope, std::plus<>{})(ast::region(grid).radius(4, 1));
    std::printf("about %.3f, exactly %a %a %a\n", sum, sum, terms.read()[size - 1], slopes);
    return 0;
  } catch (const ast::Error& error) {
    std::printf("error: %s\n", error.what());
    return 2;
  }
}
