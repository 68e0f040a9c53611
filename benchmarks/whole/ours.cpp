// The only file that includes Asterism, which keeps the build short.
#include "call_cost.hpp"
#include "ours/atoms.hpp"
#include "ours/cg.hpp"
#include "ours/jacobi.hpp"
#include "ours/lbm.hpp"
#include "ours/multigrid.hpp"
#include "ours/pic.hpp"
#include "ours/pricing.hpp"
#include "ours/rk4.hpp"
#include "ours/saxpy.hpp"
#include "ours/sor.hpp"
#include "ours/water.hpp"
#include "ours/wave.hpp"

#include <stdexcept>
#include <string>

namespace whole {

namespace ast = asterism;

bool has_cuda_worker() { return ast::worker_count(ast::Device::Cuda) > 0; }

std::unique_ptr<Solver> make_ours(std::string_view program, int n) {
  const auto side = static_cast<std::size_t>(n);
  if (program == "cg") return std::make_unique<ours::ConjugateGradient>(side);
  if (program == "rk4") return std::make_unique<ours::RungeKutta>(side);
  if (program == "jacobi") return std::make_unique<ours::Jacobi>(side);
  if (program == "multigrid") return std::make_unique<ours::Multigrid>(side);
  if (program == "wave") return std::make_unique<ours::Wave>(side);
  if (program == "lbm") return std::make_unique<ours::LatticeBoltzmann>(side);
  if (program == "sor") return std::make_unique<ours::OverRelaxation>(side);
  if (program == "pricing") return std::make_unique<ours::Pricing>(side);
  if (program == "water") return std::make_unique<ours::ShallowWater>(side);
  if (program == "atoms") return std::make_unique<ours::LennardJones>(side);
  if (program == "pic") return std::make_unique<ours::ParticleInCell>(side);
  if (program == "saxpy") return std::make_unique<ours::Saxpy>(side);
  throw std::logic_error("ours.cpp lacks " + std::string(program));
}

std::vector<RepeatedCall> repeated_calls(int n) {
  struct Data {
    ast::Matrix<double> x, y;
    ast::Scalar<double> total;
  };
  const auto side = static_cast<std::size_t>(n);
  const auto data = std::make_shared<Data>();
  data->x = data->y = ast::Matrix<double>(side, side, 1.0);
  return {{"map", [data] { ast::Map(ours::add_scaled)(data->y, data->y, data->x, 1.0, 8.0); }},
          {"stencil", [data] { ours::five_point(ours::screened)(data->y, data->x); }},
          {"dot", [data] { ast::blas::dot(data->total, data->x, data->y); }}};
}

void wait_for_calls() { ast::wait(); }

} // namespace whole
