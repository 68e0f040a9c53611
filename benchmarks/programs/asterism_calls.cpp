#include "programs.hpp"

#include <asterism/asterism.hpp>

#include <chrono>

namespace ast = asterism;

namespace benchmark {
namespace {

ASTERISM_STRUCT(Particle, { float x, y, z, weight; });
ASTERISM_STRUCT(Force, { float x, y, z; });
ASTERISM_CONSTANT(float, soft, softening);

ASTERISM_FUNCTION(Force, force, (Particle target, Particle source), {
  const float dx = source.x - target.x;
  const float dy = source.y - target.y;
  const float dz = source.z - target.z;
  const float inverse = rsqrt(soft + dx * dx + dy * dy + dz * dz);
  const float strength = source.weight * inverse * inverse * inverse;
  const Force pull = {strength * dx, strength * dy, strength * dz};
  return pull;
});
ASTERISM_FUNCTION(Force, add, (Force a, Force b), {
  const Force sum = {a.x + b.x, a.y + b.y, a.z + b.z};
  return sum;
});
ASTERISM_FUNCTION(float, potential, (Particle target, Particle source), {
  const float dx = source.x - target.x;
  const float dy = source.y - target.y;
  const float dz = source.z - target.z;
  return source.weight * rsqrt(soft + dx * dx + dy * dy + dz * dz);
});

ASTERISM_FUNCTION(float, plus_one, (float x), { return x + 1; });
ASTERISM_FUNCTION(float, twice, (float x), { return 2 * x; });
ASTERISM_FUNCTION(float, size_of, (float x), { return abs(x); });
ASTERISM_FUNCTION(float, minus_three, (float x), { return x - 3; });

ASTERISM_FUNCTION(float, minus_laplacian, (ast::Region2D<float> u),
                  { return 4.01f * u(0, 0) - u(-1, 0) - u(1, 0) - u(0, -1) - u(0, 1); });
ASTERISM_STRUCT(Stepped, { float x, r; });
ASTERISM_FUNCTION(Stepped, step_along, (float x, float r, float p, float ap, float rr, float pap), {
  const Stepped stepped = {x + rr / pap * p, r - rr / pap * ap};
  return stepped;
});
ASTERISM_FUNCTION(float, turn, (float r, float p, float new_rr, float rr), { return r + new_rr / rr * p; });

ast::Vector<Particle> particles(const std::vector<float>& numbers) {
  ast::Vector<Particle> all(numbers.size() / 4);
  std::memcpy(all.write().data(), numbers.data(), numbers.size() * sizeof(float));
  return all;
}

template <class T>
Contender writing(const std::shared_ptr<ast::Vector<T>>& out, std::function<void()> call) {
  return {"Asterism", std::move(call), ast::wait, [out](const Check& check) {
            const auto result = out->read();
            return check({reinterpret_cast<const float*>(result.data()), result.size() * sizeof(T) / sizeof(float)});
          }};
}

template <class T>
Contender pair_sums(const Pairs& pairs, const auto& skeleton) {
  const auto out = std::make_shared<ast::Vector<T>>(pairs.targets.size() / 4);
  return writing(out, [=, targets = particles(pairs.targets), sources = particles(pairs.sources)] {
    skeleton(*out, targets, sources);
  });
}

} // namespace

Contender asterism_pairs(const Pairs& pairs) {
  return pairs.sum == Pairs::Sum::Force ? pair_sums<Force>(pairs, ast::MapPairsReduce(force, add))
                                        : pair_sums<float>(pairs, ast::MapPairsReduce(potential, std::plus<>{}));
}

Contender asterism_fused_maps(std::span<const float> x) {
  const auto in = std::make_shared<ast::Vector<float>>(x);
  const auto out = std::make_shared<ast::Vector<float>>(x.size());
  return writing(out,
                 [=] { ast::Map(minus_three)(*out, ast::lazy(size_of, ast::lazy(twice, ast::lazy(plus_one, *in)))); });
}

SolverFigures time_solver_steps(std::size_t side, int steps) {
  ast::Matrix<float> x(side, side);
  ast::Matrix<float> r(side, side);
  ast::Matrix<float> p(side, side);
  ast::Matrix<float> ap(side, side);
  ast::Scalar<float> rr;
  ast::Scalar<float> new_rr;
  ast::Scalar<float> pap;
  std::vector<SolverFigures> runs;
  for (int run = 0; run < 9; ++run) {
    ast::fill(x, 0);
    ast::fill(r, 1);
    ast::fill(p, 1);
    ast::blas::dot(rr, r, r);
    const ast::Report before = ast::report();
    const auto began = std::chrono::steady_clock::now();
    const auto ms_a_step = [&] {
      return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count() / steps;
    };
    for (int step = 0; step < steps; ++step) {
      ast::MapOverlap(minus_laplacian).radius(1, 1).edge(ast::Edge::Pad)(ap, p);
      ast::blas::dot(pap, p, ap);
      ast::Map(step_along)(ast::outputs(x, r), x, r, p, ap, rr, pap);
      ast::blas::dot(new_rr, r, r);
      ast::Map(turn)(p, r, p, new_rr, rr);
      swap(rr, new_rr);
    }
    const double submitting = ms_a_step();
    const ast::Report after = ast::report();
    runs.push_back({submitting, ms_a_step(), after.bytes_to_host - before.bytes_to_host,
                    after.bytes_to_devices - before.bytes_to_devices});
    if (!(rr.get() < 1e-3f * static_cast<float>(r.size()))) throw std::runtime_error("the solver did not converge");
  }
  std::ranges::sort(runs, {}, &SolverFigures::step_ms);
  return runs[runs.size() / 2];
}

} // namespace benchmark
