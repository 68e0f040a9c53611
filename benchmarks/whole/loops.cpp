// The OpenMP peers, and through loops.cu the CUDA ones.
#include "loops/atoms.hpp"
#include "loops/cg.hpp"
#include "loops/jacobi.hpp"
#include "loops/lbm.hpp"
#include "loops/multigrid.hpp"
#include "loops/pic.hpp"
#include "loops/pricing.hpp"
#include "loops/rk4.hpp"
#include "loops/saxpy.hpp"
#include "loops/sor.hpp"
#include "loops/water.hpp"
#include "loops/wave.hpp"

#include <stdexcept>
#include <string>

namespace whole::WHOLE_BACKEND {

std::unique_ptr<Peer> make_peer(std::string_view program, int n) {
  if (program == "cg") return std::make_unique<ConjugateGradient>(n);
  if (program == "rk4") return std::make_unique<RungeKutta>(n);
  if (program == "jacobi") return std::make_unique<Jacobi>(n);
  if (program == "multigrid") return std::make_unique<Multigrid>(n);
  if (program == "wave") return std::make_unique<Wave>(n);
  if (program == "lbm") return std::make_unique<LatticeBoltzmann>(n);
  if (program == "sor") return std::make_unique<OverRelaxation>(n);
  if (program == "pricing") return std::make_unique<Pricing>(n);
  if (program == "water") return std::make_unique<ShallowWater>(n);
  if (program == "atoms") return std::make_unique<LennardJones>(n);
  if (program == "pic") return std::make_unique<ParticleInCell>(n);
  if (program == "saxpy") return std::make_unique<Saxpy>(n);
  throw std::logic_error("loops.cpp lacks " + std::string(program));
}

} // namespace whole::WHOLE_BACKEND
