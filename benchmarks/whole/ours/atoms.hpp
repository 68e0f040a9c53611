// Lennard-Jones dynamics of n x n atoms in a periodic plane. Every 20 steps they are sorted by cell, and each lists
// those within 3. The force ends at 2.5.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_STRUCT(Point, { double x, y; });
ASTERISM_FUNCTION(Point, on_the_lattice, (size_t atom, size_t row), {
  const size_t line = atom / row;
  const Point place = {1.2 * (double)(atom % row), 1.2 * (double)line};
  return place;
});
ASTERISM_FUNCTION(Point, rough_speed, (size_t atom), {
  const Point speed = {(double)(5 * atom % 13) / 6 - 1, (double)(3 * atom % 11) / 5 - 1};
  return speed;
});
ASTERISM_FUNCTION(Point, nearest_gap, (Point a, Point b, double box), {
  Point gap = {a.x - b.x, a.y - b.y};
  gap.x += gap.x > box / 2 ? -box : gap.x < -box / 2 ? box : 0;
  gap.y += gap.y > box / 2 ? -box : gap.y < -box / 2 ? box : 0;
  return gap;
});
ASTERISM_FUNCTION(int, cell_of_atom, (Point place, double box, int across), {
  return (int)((place.y / box + 1) * across) % across * across + (int)((place.x / box + 1) * across) % across;
});
ASTERISM_FUNCTION(void, list_neighbours,
                  (ast::Appender<unsigned> append, size_t atom, int cell, ast::Vec<Point> places,
                   ast::Vec<size_t> starts, double box, int across),
                  {
                    for (int near = 0; near < 9; ++near) {
                      const int line = (cell / across + near / 3 + across - 1) % across;
                      const size_t other = (size_t)(line * across + (cell + near % 3 + across - 1) % across);
                      for (size_t at = starts(other); at < starts(other + 1); ++at) {
                        const Point gap = nearest_gap(places(atom), places(at), box);
                        if (at != atom && gap.x * gap.x + gap.y * gap.y < 9) append((unsigned)at);
                      }
                    }
                  });
ASTERISM_FUNCTION(Point, force_on,
                  (size_t atom, ast::Vec<Point> places, ast::Vec<size_t> offsets, ast::Vec<unsigned> neighbours,
                   double box),
                  {
                    Point force = {0, 0};
                    for (size_t at = offsets(atom); at < offsets(atom + 1); ++at) {
                      const Point gap = nearest_gap(places(atom), places(neighbours(at)), box);
                      const double squared = gap.x * gap.x + gap.y * gap.y;
                      if (squared >= 6.25) continue;
                      const double inverse = 1 / squared;
                      const double sixth = inverse * inverse * inverse;
                      const double push = 24 * inverse * sixth * (2 * sixth - 1);
                      force.x += push * gap.x;
                      force.y += push * gap.y;
                    }
                    return force;
                  });
ASTERISM_FUNCTION(Point, advanced, (Point now, Point rate), {
  const Point next = {now.x + 0.002 * rate.x, now.y + 0.002 * rate.y};
  return next;
});
ASTERISM_FUNCTION(double, squared_speed, (Point speed), { return speed.x * speed.x + speed.y * speed.y; });

class LennardJones : public Solver {
public:
  explicit LennardJones(std::size_t n)
      : n_(n), box_(1.2 * static_cast<double>(n)), across_(static_cast<int>(box_ / 3)), place_(n * n), speed_(n * n),
        force_(n * n), cell_(n * n), starts_(static_cast<std::size_t>(across_ * across_ + 1)) {}

  void restart() override {
    ast::Map(on_the_lattice)(place_, ast::indices(n_ * n_), n_);
    ast::Map(rough_speed)(speed_, ast::indices(n_ * n_));
    ast::wait();
  }

  void run(int steps) override {
    const auto atoms = ast::indices(n_ * n_);
    for (int step = 0; step < steps; ++step) {
      if (step % 20 == 0) {
        ast::Map(cell_of_atom)(cell_, place_, box_, across_);
        ast::sort_by_key(cell_, place_, speed_);
        ast::lower_bound(starts_, cell_, ast::indices(starts_.size()));
        lists_ = ast::FlatMap(list_neighbours)(atoms, cell_, ast::whole(place_), ast::whole(starts_), box_, across_);
      }
      ast::Map(force_on)(force_, atoms, ast::whole(place_), ast::whole(lists_.offsets), ast::whole(lists_.items), box_);
      ast::Map(advanced)(speed_, speed_, force_);
      ast::Map(advanced)(place_, place_, speed_);
    }
    ast::wait();
  }

  double checksum() override { return ast::MapReduce(squared_speed, std::plus<>{})(speed_); }

private:
  std::size_t n_;
  double box_;
  int across_;
  ast::Vector<Point> place_, speed_, force_;
  ast::Vector<int> cell_;
  ast::Vector<std::size_t> starts_;
  ast::Lists<unsigned> lists_;
};

} // namespace whole::ours
