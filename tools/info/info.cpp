#include "tools/info/info.hpp"

#include "perfmodels/model_folder.hpp"
#include "src/cuda/backend.hpp"
#include "src/opencl/backend.hpp"
#include "src/record/fixed_split.hpp"
#include "src/running.hpp"
#include "src/runtime/startup.hpp"
#include "src/runtime/variables.hpp"

#include <asterism/error.hpp>

#include <starpu.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

namespace asterism::tools {
namespace {

using detail::Machine;
using detail::Team;
using detail::variable;

void print_build() {
  const auto feature = [](const char* name, bool is_built) { return std::string(name) + (is_built ? " yes" : " no"); };
#ifdef STARPU_USE_FXT
  constexpr bool has_fxt = true;
#else
  constexpr bool has_fxt = false;
#endif
  std::cout << "Asterism " << ASTERISM_VERSION << ", on StarPU " << STARPU_MAJOR_VERSION << '.' << STARPU_MINOR_VERSION
            << '.' << STARPU_RELEASE_VERSION << "\nBuilt with: " << feature("CUDA", detail::cuda::is_built()) << ", "
            << feature("OpenCL", detail::opencl::is_built()) << ", " << feature("MPI", ASTERISM_HAS_MPI != 0) << ", "
            << feature("FxT", has_fxt) << "\nPolicy: " << detail::policy_name()
            << "\nPolicies for STARPU_SCHED: " << detail::policy_names()
            << "\nModel folder: " << detail::own_model_folder().string() << '\n';
}

void print_workers(const Machine& machine) {
  std::cout << "Topology: " << machine.teams.back().identity.topology << "\nWorkers:\n";
  for (const Team& team : machine.teams) {
    std::cout << "  " << team.workers.size() << " x " << team.hardware << '\n';
    if (team.kind != Device::Cpu) std::cout << "      bus: " << std::lround(team.bus.pinned / 1e6) << " MB/s\n";
    if (team.kind == Device::Cuda && !detail::cuda::why_no_nvrtc().empty())
      std::cout << "      programs without asterism_enable_cuda drive it through OpenCL: "
                << detail::cuda::why_no_nvrtc() << '\n';
    std::cout << "      " << (team.calibration ? "calibrated" : team.why_no_calibration) << '\n';
  }
}

std::string limited_by(const char* name, const std::string& otherwise) {
  return variable(name).empty() ? otherwise : std::string(name) + " is " + variable(name) + "; unset it, or raise it";
}

using Reasons = std::vector<std::string>;

Reasons unused_cuda(const Machine& machine) {
  if (!detail::cuda::is_built())
    return {"CUDA: the library was built without it; install a toolkit of version 12.8 or later, and build again"};
  const detail::Workers& workers = machine.workers[Device::Cuda];
  Reasons reasons;
  try {
    const std::vector<std::string> names = detail::cuda::device_names();
    for (int number = 0; number < std::ssize(names); ++number)
      if (std::ranges::count(workers.ids, number, starpu_worker_get_devid) == 0)
        reasons.push_back("CUDA " + names[static_cast<std::size_t>(number)] + ": " +
                          limited_by("STARPU_NCUDA", workers.why_none.empty() ? "StarPU has room for no more devices"
                                                                              : workers.why_none));
  } catch (const Error& error) {
    reasons.push_back(error.what() + std::string("; if there is a GPU, see whether `nvidia-smi` works and whether "
                                                 "CUDA_VISIBLE_DEVICES hides it"));
  }
  return reasons;
}

std::string why_unused(const detail::opencl::DeviceFacts& device, const Machine& machine) {
  const auto is_this = [&](int worker) { return detail::cuda::name_of_worker(worker) == device.name; };
  const bool only_on_cpus = starpu_getenv_number("STARPU_OPENCL_ONLY_ON_CPUS") > 0;
  if (std::ranges::any_of(machine.workers[Device::Cuda].ids, is_this))
    return "CUDA drives it; set STARPU_NCUDA=0 to use OpenCL instead";
  if (device.is_cpu && !only_on_cpus && starpu_getenv_number("STARPU_OPENCL_ON_CPUS") <= 0)
    return "it is the CPU, which the CPU workers use; set STARPU_OPENCL_ON_CPUS=1 to use it too";
  if (!device.is_cpu && only_on_cpus) return "STARPU_OPENCL_ONLY_ON_CPUS is set; unset it";
  return limited_by("STARPU_NOPENCL", "StarPU has left it out; set STARPU_NOPENCL to the number of devices");
}

Reasons unused_opencl(const Machine& machine) {
  if (!detail::opencl::is_built())
    return {"OpenCL: the library was built without it; build again on a StarPU that has it"};
  const std::vector<int>& workers = machine.workers[Device::OpenCl].ids;
  Reasons reasons;
  for (const detail::opencl::DeviceFacts& device : detail::opencl::other_devices(workers))
    reasons.push_back("OpenCL " + device.name + ": " + why_unused(device, machine));
  if (reasons.empty() && workers.empty())
    return {"OpenCL: no driver offers a device; install that of your GPU, or PoCL for the CPU"};
  return reasons;
}

void print_unused(const Machine& machine) {
  Reasons cpus;
  if (machine.workers[Device::Cpu].ids.empty())
    cpus.push_back("CPU: " + limited_by("STARPU_NCPU", "no core is left; set STARPU_NCPU"));
  const char* heading = "Not in use:\n";
  for (const Reasons& reasons : {cpus, unused_cuda(machine), unused_opencl(machine)})
    for (const std::string& reason : reasons) std::cout << std::exchange(heading, "") << "  " << reason << '\n';
}

} // namespace

void print_info() {
  print_build();
  const Machine* machine = nullptr;
  try {
    machine = &detail::running_machine();
  } catch (const Error&) {
    if (starpu_getenv_number("STARPU_NCPU") == 0) print_unused({});
    throw;
  }
  print_workers(*machine);
  print_unused(*machine);
  // A program would refuse a bad one at its first call.
  static_cast<void>(detail::fixed_shares_of(detail::CallOptions{}));
}

} // namespace asterism::tools
