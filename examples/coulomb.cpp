// The potential of two rings of opposite charge, in a plane through their axis, where it has a closed form.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

ASTERISM_CONSTANT(size_t, side, 401);
ASTERISM_CONSTANT(size_t, atoms_in_a_ring, 1000);

ASTERISM_STRUCT(Atom, { float x, y, z, charge; });
ASTERISM_STRUCT(Point, { float x, z; });

// Each ring has radius 1 and charge 1, and lies half a unit from the middle.
ASTERISM_FUNCTION(Atom, ring_atom, (size_t i), {
  const float angle = 6.2831853f * ((float)i + 0.5f) / (float)atoms_in_a_ring;
  const float sign = i < atoms_in_a_ring ? 1.0f : -1.0f;
  const Atom atom = {cos(angle), sin(angle), sign / 2, sign / (float)atoms_in_a_ring};
  return atom;
});

ASTERISM_FUNCTION(Point, grid_point, (size_t i), {
  const size_t row = i / side;
  const Point point = {(float)(i % side) / 100 - 2, 2 - (float)row / 100};
  return point;
});

ASTERISM_FUNCTION(float, potential, (Point point, Atom atom), {
  const float dx = point.x - atom.x;
  const float dz = point.z - atom.z;
  return atom.charge * rsqrt(dx * dx + atom.y * atom.y + dz * dz);
});

const char* const example::usage = "[PICTURE]\nSums the potential of 2,000 atoms over a grid, and writes coulomb.png.";

void example::run(const Arguments& arguments) {
  ast::Vector<Atom> atoms(2 * atoms_in_a_ring);
  ast::Map(ring_atom)(atoms, ast::indices(atoms.size()));
  ast::Matrix<float> grid(side, side);
  ast::MapPairsReduce(potential, std::plus<>{})(ast::flat(grid), ast::lazy(grid_point, ast::indices(grid.size())),
                                                atoms);

  check("the potential at the upper ring's centre", grid.read()(150, 200), 1 - std::sqrt(0.5), 1e-5);
  write_picture(arguments.empty() ? "coulomb.png" : arguments[0], grid, -0.7f, 0.7f);
}
