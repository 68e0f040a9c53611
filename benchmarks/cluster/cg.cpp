#include "cluster.hpp"
#include "mpi_cg.hpp"

#include <asterism/asterism.hpp>

#include <cstdio>

namespace ast = asterism;

namespace benchmark {
namespace {

using std::size_t;

ASTERISM_FUNCTION(double, source, (ast::Index2D at), { return (double)((at.row * 7 + at.col * 13) % 64) / 64; });
ASTERISM_FUNCTION(double, laplacian, (ast::Region2D<double> p),
                  { return 4 * p(0, 0) - p(-1, 0) - p(1, 0) - p(0, -1) - p(0, 1); });
ASTERISM_FUNCTION(double, plus_scaled, (double a, double factor, double b), { return a + factor * b; });

constexpr int rounds = 9;

class Cg {
public:
  explicit Cg(size_t side) : right_side(side, side), x(side, side), r_(side, side), p_(side, side), q_(side, side) {
    ast::Map(source)(right_side, ast::indices(side, side));
  }

  double solve(int iterations) {
    const auto dot = ast::MapReduce(std::multiplies<>{}, std::plus<>{});
    const auto update = ast::Map(plus_scaled);
    ast::fill(x, 0);
    ast::copy(r_, right_side);
    ast::copy(p_, r_);
    double norm = dot(r_, r_);
    for (int iteration = 0; iteration < iterations; ++iteration) {
      ast::MapOverlap(laplacian).radius(1, 1).edge(ast::Edge::Pad)(q_, p_);
      const double alpha = norm / dot(p_, q_);
      update(x, x, alpha, p_);
      update(r_, r_, -alpha, q_);
      const double next = dot(r_, r_);
      update(p_, r_, next / norm, p_);
      norm = next;
    }
    ast::wait();
    return norm;
  }

  ast::Matrix<double> right_side, x;

private:
  ast::Matrix<double> r_, p_, q_;
};

} // namespace

void compare_cg(size_t side) {
  const int iterations = static_cast<int>(std::min<size_t>(side / 2, 300));
  Cg ours(side);
  MpiCg peer = [&] {
    const auto own = ast::cluster::read_local(ours.right_side);
    if (own.rows() < 2) throw std::runtime_error("the peer needs two rows on each rank");
    return MpiCg(side, own, std::max(static_cast<int>(ast::worker_count(ast::Device::Cpu)), 1));
  }();
  std::array<double, 2> norms{ours.solve(iterations), peer.solve(iterations)};
  std::array<std::vector<double>, 2> times;
  for (int round = 0; round < rounds; ++round) {
    times[0].push_back(milliseconds_a_step(iterations, [&] { norms[0] = ours.solve(iterations); }));
    times[1].push_back(milliseconds_a_step(iterations, [&] { norms[1] = peer.solve(iterations); }));
  }
  const auto are_close = [](double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(b); };
  if (!are_close(norms[0], norms[1]) ||
      !std::ranges::equal(ast::cluster::read_local(ours.x), peer.solution(), are_close))
    throw std::runtime_error("the two solvers differ");
  if (ast::cluster::rank() == 0)
    std::printf("conjugate gradient, %zu^2, ms an iteration: Asterism %.3f, MPI %.3f; ratio %.2f (target 1.25)\n", side,
                median_of(times[0]), median_of(times[1]), median_of(times[0]) / median_of(times[1]));
}

} // namespace benchmark
