// A plane of atoms melts in a periodic box. Each keeps a list of its neighbours, which is made anew every few steps.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <cmath>

namespace ast = asterism;

namespace {

constexpr std::size_t row = 48; // of the first lattice
constexpr std::size_t atoms = row * row;
constexpr double box = 1.2 * row;
constexpr double cutoff = 2.5;
constexpr double reach = cutoff + 0.5; // no pair comes that much nearer between two lists
constexpr int cells = static_cast<int>(box / reach);
constexpr double dt = 0.002;

struct Pair {
  double x, y;

  friend Pair operator+(Pair a, Pair b) { return {a.x + b.x, a.y + b.y}; }
  friend Pair operator*(double factor, Pair a) { return {factor * a.x, factor * a.y}; }
  [[nodiscard]] double squared() const { return x * x + y * y; }
};

// From the nearest image of b to a.
Pair gap(Pair a, Pair b) {
  const auto nearest = [](double apart) { return apart - box * std::rint(apart / box); };
  return {nearest(a.x - b.x), nearest(a.y - b.y)};
}

int cell_of(Pair place, int across) {
  const auto along = [=](double x) {
    return std::min(static_cast<int>((x / box - std::floor(x / box)) * across), across - 1);
  };
  return along(place.y) * across + along(place.x);
}

void list_neighbours(ast::Appender<unsigned> append, std::size_t atom, int cell, ast::Vec<Pair> places,
                     ast::Vec<std::size_t> starts) {
  for (int near = 0; near < 9; ++near) {
    const int other = (cell / cells + near / 3 + cells - 1) % cells * cells + (cell + near % 3 + cells - 1) % cells;
    for (std::size_t at = starts[static_cast<std::size_t>(other)]; at < starts[static_cast<std::size_t>(other) + 1];
         ++at)
      if (at != atom && gap(places[atom], places[at]).squared() < reach * reach) append(static_cast<unsigned>(at));
  }
}

// The force on an atom, and its half of its pairs' energy, which is shifted to 0 at the cutoff.
std::pair<Pair, double> interact(std::size_t atom, ast::Vec<Pair> places, ast::Vec<std::size_t> offsets,
                                 ast::Vec<unsigned> neighbours) {
  constexpr double at_cutoff = 1 / (cutoff * cutoff * cutoff * cutoff * cutoff * cutoff);
  std::pair<Pair, double> sum;
  for (std::size_t at = offsets[atom]; at < offsets[atom + 1]; ++at) {
    const Pair apart = gap(places[atom], places[neighbours[at]]);
    if (apart.squared() >= cutoff * cutoff) continue;
    const double inverse = 1 / apart.squared();
    const double sixth = inverse * inverse * inverse;
    sum.first = sum.first + 24 * inverse * sixth * (2 * sixth - 1) * apart;
    sum.second += 2 * (sixth * (sixth - 1) - at_cutoff * (at_cutoff - 1));
  }
  return sum;
}

} // namespace

const char* const example::usage = "[PICTURE]\nSimulates 2,304 atoms for 600 steps, and writes atoms.png.";

void example::run(const Arguments& arguments) {
  constexpr std::size_t steps = 600;
  ast::Vector<Pair> place(atoms);
  ast::Vector<Pair> speed(atoms);
  ast::Vector<Pair> force(atoms);
  ast::Vector<double> potential(atoms);
  ast::Map([](std::size_t atom, ast::Random random) {
    const std::size_t line = atom / row;
    return std::pair(box / row * Pair{static_cast<double>(atom % row), static_cast<double>(line)},
                     Pair{ast::normal(&random), ast::normal(&random)});
  })(ast::outputs(place, speed), ast::indices(atoms), ast::random(1));

  ast::Vector<int> cell(atoms);
  ast::Vector<std::size_t> starts(cells * cells + 1);
  ast::Lists<unsigned> neighbours;
  const auto find_forces = [&](bool lists_anew) {
    if (lists_anew) {
      ast::Map(cell_of)(cell, place, cells);
      ast::sort_by_key(cell, place, speed);
      ast::lower_bound(starts, cell, ast::indices(starts.size()));
      neighbours = ast::FlatMap(list_neighbours)(ast::indices(atoms), cell, ast::whole(place), ast::whole(starts));
    }
    ast::Map(interact)(ast::outputs(force, potential), ast::indices(atoms), ast::whole(place),
                       ast::whole(neighbours.offsets), ast::whole(neighbours.items));
  };
  const auto advance = ast::Map([](Pair now, Pair rate, double time) { return now + time * rate; });
  const auto energy = ast::MapReduce([](Pair v, double own) { return (v.squared() / 2 + own) / atoms; }, std::plus<>{});

  find_forces(true);
  const double first_energy = energy(speed, potential);
  for (std::size_t step = 1; step <= steps; ++step) {
    advance(speed, speed, force, dt / 2);
    advance(place, place, speed, dt);
    find_forces(step % 20 == 0);
    advance(speed, speed, force, dt / 2);
    show_progress(step, steps);
  }
  check("the energy of an atom", energy(speed, potential), first_energy, 1e-3);

  ast::Matrix<float> picture(256, 256);
  ast::scatter(picture, ast::lazy(cell_of, place, 256), 1);
  write_picture(arguments.empty() ? "atoms.png" : arguments[0], picture, 0, 1);
}
