#include "src/plan/call_costs.hpp"

#include "schedulers/tuning.hpp"

namespace asterism::detail {
namespace {

// How many times as fast as one core a device is taken to be, until it has been measured.
double guessed_speedup(const Team& device, double positions) {
  const double lanes = std::min(real(device.width), positions);
  return device.is_gpu ? lanes / tuning::gpu_lanes_worth_a_core : lanes * tuning::core_under_opencl;
}

double least_kernel_seconds(const Team& device) {
  return device.kind == Device::Cuda ? tuning::cuda_launch : tuning::opencl_launch;
}

} // namespace

std::vector<double> call_costs(const Signature& signature, const Situation& models) {
  const std::vector<const Team*>& teams = signature.placement.teams;
  const Workload& workload = signature.placement.workload;
  const double elements = real(workload.elements);
  const double positions = real((signature.by_positions ? signature.by_positions->workload() : workload).elements);
  double bytes = 0;
  for (const Operand& operand : signature.operands.all())
    bytes += real(signature.operands.reach_of(operand, 0, workload.elements).size());
  // A sample is of a call on its own, and so includes the wait for its end.
  const auto measured = [&](std::size_t team) {
    return std::max(models.teams[team].curve.seconds(elements) - least_device_seconds, 0.0);
  };

  double core_seconds = std::max(bytes / tuning::guessed_core_bandwidth,
                                 elements * real(workload.work_per_element) * tuning::guessed_core_seconds / 4);
  for (std::size_t team = 0; team < teams.size(); ++team) {
    if (models.teams[team].curve.empty()) continue;
    if (teams[team]->kind == Device::Cpu) core_seconds = models.teams[team].curve.seconds(elements);
    else core_seconds = std::max(core_seconds, measured(team) * guessed_speedup(*teams[team], positions) / 4);
  }

  std::vector<double> costs(teams.size(), core_seconds);
  for (std::size_t team = 0; team < teams.size(); ++team) {
    const Team& device = *teams[team];
    if (device.kind == Device::Cpu) continue;
    const CostCurve& curve = models.teams[team].curve;
    const double guess = core_seconds / guessed_speedup(device, positions);
    // A few samples of a probe's small pieces must not keep a GPU out for good.
    const bool is_trusted = !curve.empty() && (!device.is_gpu || curve.is_predicted() || curve.is_firm(elements));
    const double seconds = is_trusted ? measured(team) : curve.empty() ? guess : std::min(guess, measured(team));
    costs[team] = std::max(seconds, (signature.by_positions ? 2 : 1) * least_kernel_seconds(device));
  }
  return costs;
}

} // namespace asterism::detail
