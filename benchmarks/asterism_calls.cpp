// Asterism's entries, written as a user would write them.
#include "problem.hpp"

#include <asterism/asterism.hpp>

#include <algorithm>

namespace ast = asterism;

namespace benchmark {
namespace {

ASTERISM_FUNCTION(float, saxpy, (float x, float y, float a), { return a * y + x; });
ASTERISM_FUNCTION(float, five_point, (ast::Region2D<float> r),
                  { return 0.5f * r(0, 0) + 0.125f * (r(-1, 0) + r(0, -1) + r(0, 1) + r(1, 0)); });
ASTERISM_FUNCTION(float, seven_point, (ast::Region3D<float> r), {
  return 0.25f * r(0, 0, 0) + 0.125f * (r(-1, 0, 0) + r(0, -1, 0) + r(0, 0, -1) + r(0, 0, 1) + r(0, 1, 0) + r(1, 0, 0));
});

// `call` takes x and y, and either writes y or sets the value.
template <class Container, class Call>
Contender enter(const Problem& problem, Call call, auto... extents) {
  struct State {
    Container x, y;
    float value = 0;
  };
  const auto state = std::make_shared<State>(State{Container(extents...), Container(extents...)});
  std::ranges::copy(problem.x, state->x.write().begin());
  std::ranges::copy(problem.y, state->y.write().begin());
  const auto result_passes = [state, work = problem.work](const Check& check) {
    return gives_a_value(work) ? check({&state->value, 1}) : check(state->y.read());
  };
  return {"Asterism", [state, call] { call(state->x, state->y, state->value); }, ast::wait, result_passes};
}

} // namespace

Contender asterism_contender(const Problem& problem) {
  const auto in_2d = [](const auto& x, auto& y, float&) { ast::MapOverlap(five_point).radius(1, 1)(y, x); };
  const auto in_3d = [](const auto& x, auto& y, float&) { ast::MapOverlap(seven_point).radius(1, 1, 1)(y, x); };
  const auto in_1d = [work = problem.work](const auto& x, auto& y, float& value) {
    if (work == Work::Saxpy) ast::Map(saxpy)(y, x, y, 0.5f);
    else if (work == Work::Sum) value = ast::Reduce(std::plus<>{})(x);
    else if (work == Work::Dot) value = ast::MapReduce(std::multiplies<>{}, std::plus<>{})(x, y);
    else ast::Scan(std::plus<>{})(y, x);
  };
  switch (problem.work) {
  case Work::Stencil2D: return enter<ast::Matrix<float>>(problem, in_2d, problem.rows, problem.cols);
  case Work::Stencil3D: return enter<ast::Tensor3<float>>(problem, in_3d, problem.planes, problem.rows, problem.cols);
  default: return enter<ast::Vector<float>>(problem, in_1d, problem.x.size());
  }
}

} // namespace benchmark
