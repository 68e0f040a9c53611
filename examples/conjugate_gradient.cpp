// Poisson's equation by conjugate gradients. The dot products stay in Scalars, so a step never waits for the host.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <iostream>

namespace ast = asterism;

ASTERISM_FUNCTION(double, minus_laplacian, (ast::Region2D<double> u),
                  { return 4 * u(0, 0) - u(-1, 0) - u(1, 0) - u(0, -1) - u(0, 1); });
ASTERISM_FUNCTION(double, any_value, (ast::Random r), { return ast::uniform_double(&r); });
ASTERISM_FUNCTION(double, distance, (double a, double b), { return abs(a - b); });

ASTERISM_STRUCT(Stepped, { double x, r; });
ASTERISM_FUNCTION(Stepped, step_along, (double x, double r, double p, double ap, double rr, double pap), {
  const Stepped stepped = {x + rr / pap * p, r - rr / pap * ap};
  return stepped;
});
ASTERISM_FUNCTION(double, turn, (double r, double p, double new_rr, double rr), { return r + new_rr / rr * p; });

const char* const example::usage =
    "\nSolves 65,536 linear equations, and compares the solution with the one they were made from.";

void example::run(const Arguments& /*arguments*/) {
  constexpr std::size_t side = 256;
  const auto apply = ast::MapOverlap(minus_laplacian).radius(1, 1).edge(ast::Edge::Pad);
  ast::Matrix<double> solution(side, side);
  ast::Matrix<double> x(side, side);
  ast::Matrix<double> r(side, side);
  ast::Matrix<double> ap(side, side);
  ast::Map(any_value)(solution, ast::random(1));
  apply(r, solution);
  ast::Matrix<double> p = r;

  ast::Scalar<double> rr;
  ast::Scalar<double> new_rr;
  ast::Scalar<double> pap;
  ast::blas::dot(rr, r, r);
  for (int step = 1; step <= 2000; ++step) {
    apply(ap, p);
    ast::blas::dot(pap, p, ap);
    ast::Map(step_along)(ast::outputs(x, r), x, r, p, ap, rr, pap);
    ast::blas::dot(new_rr, r, r);
    ast::Map(turn)(p, r, p, new_rr, rr);
    swap(rr, new_rr);
    if (step % 100 != 0) continue;
    const double residual = std::sqrt(rr.get());
    std::cout << "step " << step << ": residual " << residual << '\n';
    if (residual < 1e-10) break;
  }
  check("the largest error", ast::MapReduce(distance, ast::maximum)(x, solution), 0, 1e-8);
}
