// A loop whose grids are too large for the caches of one core.
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/matrix.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>

#include <cstdio>

namespace ast = asterism;

ASTERISM_FUNCTION(unsigned, diffused, (ast::Region2D<unsigned> r), { return r(-1, 0) + 3 * r(1, 0) + 5 * r(0, 1); });
ASTERISM_FUNCTION(unsigned, reacted, (unsigned value), { return value * 2654435761U >> 7; });

int main() {
  ast::Matrix<unsigned> now(16000, 512, 1);
  ast::Matrix<unsigned> next(16000, 512);
  for (int step = 0; step < 20; ++step) {
    ast::MapOverlap(diffused).radius(1, 1).edge(ast::Edge::Pad).name("diffuse")(next, now);
    ast::Map(reacted).name("react")(now, next);
  }
  std::printf("sum %u\n", ast::Reduce(std::plus<>{})(now));
}
