// A ring of masses and springs, by the classical Runge-Kutta method. A standing wave on it has an exact frequency.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <numbers>

namespace ast = asterism;

ASTERISM_STRUCT(State, { double place, speed; });

ASTERISM_FUNCTION(State, standing_wave, (size_t i, double wave_number), {
  const State state = {cos(wave_number * (double)i), 0};
  return state;
});

ASTERISM_FUNCTION(State, derivative, (ast::Region1D<State> y), {
  const State change = {y(0).speed, y(-1).place - 2 * y(0).place + y(1).place};
  return change;
});

ASTERISM_FUNCTION(State, advanced, (State y, State change, double dt), {
  const State later = {y.place + dt * change.place, y.speed + dt * change.speed};
  return later;
});

const char* const example::usage = "\nSolves 131,072 coupled differential equations.";

void example::run(const Arguments& /*arguments*/) {
  constexpr std::size_t masses = 65536;
  constexpr std::size_t steps = 500;
  constexpr double dt = 0.05;
  constexpr double wave_number = 2 * std::numbers::pi / 16;
  ast::Vector<State> y(masses);
  ast::Vector<State> next(masses);
  ast::Vector<State> stage(masses);
  ast::Vector<State> k(masses);
  ast::Map(standing_wave)(y, ast::indices(masses), wave_number);

  const auto slope = ast::MapOverlap(derivative).radius(1).edge(ast::Edge::Cyclic);
  const auto advance = ast::Map(advanced);
  for (std::size_t step = 0; step < steps; ++step) {
    slope(k, y);
    advance(next, y, k, dt / 6);
    for (const auto& [reach, weight] : {std::pair(dt / 2, dt / 3), {dt / 2, dt / 3}, {dt, dt / 6}}) {
      advance(stage, y, k, reach);
      slope(k, stage);
      advance(next, next, k, weight);
    }
    swap(y, next);
  }
  check("the first mass's place", y.read()[0].place, std::cos(2 * std::sin(wave_number / 2) * dt * steps), 1e-7);
}
