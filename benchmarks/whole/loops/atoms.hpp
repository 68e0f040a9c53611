// As is usual by hand, cells and lists have a fixed capacity, so nothing is sorted or counted beforehand.
#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace atoms {

constexpr int cell_capacity = 24;
constexpr int list_capacity = 32;

struct Point {
  double x, y;
};

struct Plane {
  Point *place, *speed, *force;
  int *cell_counts, *cell_members, *list_counts, *lists;
  int n, across;
  double box;

  [[nodiscard]] WHOLE_KERNEL int atom_at(int i, int j) const { return i * n + j; }

  // Neighbouring threads of a GPU read neighbouring addresses.
  [[nodiscard]] WHOLE_KERNEL int& neighbour(std::ptrdiff_t atom, std::ptrdiff_t place_in_list) const {
    return lists[is_gpu ? place_in_list * n * n + atom : atom * list_capacity + place_in_list];
  }

  [[nodiscard]] WHOLE_KERNEL int cell_of(Point at) const {
    return static_cast<int>((at.y / box + 1) * across) % across * across +
           static_cast<int>((at.x / box + 1) * across) % across;
  }

  [[nodiscard]] WHOLE_KERNEL double nearest(double apart) const {
    return apart + (apart > box / 2 ? -box : apart < -box / 2 ? box : 0);
  }

  [[nodiscard]] WHOLE_KERNEL Point gap(int a, int b) const {
    return {nearest(place[a].x - place[b].x), nearest(place[a].y - place[b].y)};
  }

  [[nodiscard]] WHOLE_KERNEL Point force_on(int atom) const {
    Point sum{};
    for (int at = 0; at < list_counts[atom]; ++at) {
      const Point apart = gap(atom, neighbour(atom, at));
      const double squared = apart.x * apart.x + apart.y * apart.y;
      if (squared >= 6.25) continue;
      const double inverse = 1 / squared;
      const double sixth = inverse * inverse * inverse;
      const double push = 24 * inverse * sixth * (2 * sixth - 1);
      sum = {sum.x + push * apart.x, sum.y + push * apart.y};
    }
    return sum;
  }
};

WHOLE_KERNEL inline void advance(Point& now, Point rate) { now = {now.x + 0.002 * rate.x, now.y + 0.002 * rate.y}; }

inline void start(Plane plane) {
  for_each_cell(plane.n, [=] WHOLE_KERNEL(int i, int j) {
    const int atom = plane.atom_at(i, j);
    plane.place[atom] = {1.2 * j, 1.2 * i};
    plane.speed[atom] = {5 * atom % 13 / 6.0 - 1, 3 * atom % 11 / 5.0 - 1};
  });
}

// What overflows is dropped, which would show in the checksum.
inline void list_neighbours(Plane plane) {
  const int across = plane.across;
  for_each_cell(across, [=] WHOLE_KERNEL(int i, int j) { plane.cell_counts[i * across + j] = 0; });
  for_each_cell(plane.n, [=] WHOLE_KERNEL(int i, int j) {
    const int cell = plane.cell_of(plane.place[plane.atom_at(i, j)]);
    if (const int slot = count_up(plane.cell_counts + cell); slot < cell_capacity)
      plane.cell_members[cell * cell_capacity + slot] = plane.atom_at(i, j);
  });
  for_each_cell(plane.n, [=] WHOLE_KERNEL(int i, int j) {
    const int atom = plane.atom_at(i, j);
    const int cell = plane.cell_of(plane.place[atom]);
    int count = 0;
    for (int near = 0; near < 9; ++near) {
      const int other =
          (cell / across + near / 3 + across - 1) % across * across + (cell + near % 3 + across - 1) % across;
      for (int slot = 0; slot < plane.cell_counts[other] && slot < cell_capacity; ++slot) {
        const int member = plane.cell_members[other * cell_capacity + slot];
        const Point apart = plane.gap(atom, member);
        if (member != atom && apart.x * apart.x + apart.y * apart.y < 9 && count < list_capacity)
          plane.neighbour(atom, count++) = member;
      }
    }
    plane.list_counts[atom] = count;
  });
}

inline void move(Plane plane) {
  for_each_index(cells_of(plane.n),
                 [=] WHOLE_KERNEL(std::size_t atom) { advance(plane.place[atom], plane.speed[atom]); });
}

inline void plain_step(Plane plane) {
  for_each_cell(plane.n, [=] WHOLE_KERNEL(int i, int j) {
    plane.force[plane.atom_at(i, j)] = plane.force_on(plane.atom_at(i, j));
  });
  for_each_index(cells_of(plane.n),
                 [=] WHOLE_KERNEL(std::size_t atom) { advance(plane.speed[atom], plane.force[atom]); });
  move(plane);
}

inline void fused_step(Plane plane) {
  for_each_cell(plane.n, [=] WHOLE_KERNEL(int i, int j) {
    advance(plane.speed[plane.atom_at(i, j)], plane.force_on(plane.atom_at(i, j)));
  });
  move(plane);
}

inline double squared_speeds(Plane plane) {
  return sum_to_host(plane.n, [=] WHOLE_KERNEL(int i, int j) {
    const Point speed = plane.speed[plane.atom_at(i, j)];
    return speed.x * speed.x + speed.y * speed.y;
  });
}

} // namespace atoms

class LennardJones : public Peer {
public:
  explicit LennardJones(int n)
      : n_(n), across_(static_cast<int>(1.2 * n / 3)), place_(cells_of(n)), speed_(cells_of(n)), force_(cells_of(n)),
        cell_counts_(cells_of(across_)), cell_members_(cells_of(across_) * atoms::cell_capacity),
        list_counts_(cells_of(n)), lists_(cells_of(n) * atoms::list_capacity) {}

  void restart() override {
    atoms::start(plane());
    finish();
  }

  void run(int steps) override { iterate(steps, atoms::plain_step); }
  void run_fused(int steps) override { iterate(steps, atoms::fused_step); }
  double checksum() override { return atoms::squared_speeds(plane()); }

private:
  [[nodiscard]] atoms::Plane plane() const {
    return {place_.data(),
            speed_.data(),
            force_.data(),
            cell_counts_.data(),
            cell_members_.data(),
            list_counts_.data(),
            lists_.data(),
            n_,
            across_,
            1.2 * n_};
  }

  void iterate(int steps, void (*take_step)(atoms::Plane)) const {
    for (int step = 0; step < steps; ++step) {
      if (step % 20 == 0) atoms::list_neighbours(plane());
      take_step(plane());
    }
    finish();
  }

  int n_, across_;
  Array<atoms::Point> place_, speed_, force_;
  Array<int> cell_counts_, cell_members_, list_counts_, lists_;
};

} // namespace whole::WHOLE_BACKEND
