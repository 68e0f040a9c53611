#include "src/runtime/calibration.hpp"

#include "perfmodels/model_folder.hpp"
#include "src/cuda/backend.hpp"
#include "src/opencl/backend.hpp"

#include <hwloc.h>
#include <starpu.h>

#include <algorithm>

namespace asterism::detail {
namespace {

// Without the size of the memory, which differs from boot to boot.
std::string topology_name() {
  hwloc_topology_t topology = starpu_get_hwloc_topology();
  std::string name = cpu_model();
  for (const hwloc_obj_type_t type :
       {HWLOC_OBJ_PACKAGE, HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_CORE, HWLOC_OBJ_PU})
    name +=
        std::string(" ") + hwloc_obj_type_string(type) + ":" + std::to_string(hwloc_get_nbobjs_by_type(topology, type));
  return name;
}

// The lanes tell a whole device from a part of one.
std::string device_name(const Team& team) {
  if (team.kind == Device::Cpu) return "CPU";
  const int worker = team.workers.front();
  const std::string model =
      team.kind == Device::Cuda ? cuda::name_of_worker(worker) : opencl::facts_of_worker(worker).name;
  return std::string(name_of(team.kind)) + " " + model + ", " + std::to_string(team.width) + " lanes";
}

std::string why_none(const std::filesystem::path& folder, const PlatformIdentity& identity) {
  const std::vector<StoredPlatform> others = StoredPlatform::load_all(folder);
  const auto is_local = [&](const StoredPlatform& other) { return other.identity.topology == identity.topology; };
  const bool is_foreign = !others.empty() && std::ranges::none_of(others, is_local);
  return (is_foreign ? "the platform model is of other hardware" : identity.device + " has no platform model") +
         "; run `asterism calibrate`";
}

} // namespace

void find_calibrations(Machine& machine) {
  const std::filesystem::path folder = own_model_folder();
  const std::string topology = topology_name();
  for (Team& team : machine.teams) {
    team.identity = {topology, device_name(team)};
    const bool is_ignored = starpu_getenv_number("STARPU_CALIBRATE") == 2;
    if (!is_ignored) team.calibration = StoredPlatform::load(folder, team.identity);
    if (!team.calibration)
      team.why_no_calibration = is_ignored ? "STARPU_CALIBRATE is 2" : why_none(folder, team.identity);
  }
}

} // namespace asterism::detail
