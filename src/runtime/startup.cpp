#include "src/runtime/startup.hpp"

#include "perfmodels/bus_files.hpp"
#include "schedulers/policy.hpp"
#include "src/cuda/backend.hpp"
#include "src/opencl/backend.hpp"
#include "src/runtime/affinity.hpp"
#include "src/runtime/control_groups.hpp"
#include "src/runtime/temporary_variables.hpp"
#include "src/runtime/variables.hpp"

#include <asterism/error.hpp>

#include <starpu.h>

#include <algorithm>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace asterism::detail {
namespace {

std::vector<starpu_sched_policy*> usable_starpu_policies() {
  std::vector<starpu_sched_policy*> usable;
  for (starpu_sched_policy* const* each = starpu_sched_get_predefined_policies(); *each != nullptr; ++each) {
    // One runs nothing until the program asks StarPU itself to wait, and the other gives devices only matrix products.
    const std::string_view name = (*each)->policy_name;
    if (name != "graph_test" && name != "modular-gemm") usable.push_back(*each);
  }
  return usable;
}

// Null for the names that only StarPU understands. At an unknown one it would only warn, and go on with another policy.
starpu_sched_policy* chosen_policy() {
  const std::string wanted = policy_name();
  if (wanted == policy::definition()->policy_name) return policy::definition();
  if (wanted == "help" || wanted == "heft" || starpu_getenv("STARPU_SCHED_LIB") != nullptr) return nullptr;
  for (starpu_sched_policy* each : usable_starpu_policies())
    if (wanted == each->policy_name) return policy::yielding(*each);
  throw Error("STARPU_SCHED=" + wanted +
              " names no scheduling policy that can be used. The policies are: " + policy_names());
}

starpu_conf configuration(WorkerKinds kinds) {
  starpu_conf conf;
  starpu_conf_init(&conf);
  conf.catch_signals = starpu_getenv_number_default("STARPU_CATCH_SIGNALS", 0);

  // A GPU with a CUDA worker is not offered to OpenCL. STARPU_NCUDA still overrides this.
  if (kinds != WorkerKinds::All) conf.ncuda = 0;
  if (kinds == WorkerKinds::OneCpu) {
    conf.precedence_over_environment_variables = 1;
    conf.ncpus = 1;
    conf.nopencl = 0;
  }
  if (starpu_is_initialized() == 0) conf.sched_policy = chosen_policy();
  if (conf.sched_policy != nullptr) conf.sched_policy_name = nullptr;
  return conf;
}

// Workers beyond the quota would all be stopped for part of each period.
void keep_to_the_quota(starpu_conf& conf, TemporaryVariables& variables) {
  const std::optional<std::size_t> quota = cpu_quota();
  if (!quota || conf.ncpus != -1 || conf.reserve_ncpus > 0) return;
  const std::size_t cores = cores_of_this_thread();
  if (*quota >= cores) return;
  conf.reserve_ncpus = static_cast<int>(cores - *quota);
  // Every such process would otherwise take the same first cores.
  variables.set_default("STARPU_WORKERS_NOBIND", "1");
}

// StarPU would leave the rest out without a word, since we keep it silent.
void warn_of_starpus_limits(const starpu_conf& conf) {
  const auto warn = [](int most, const char* what) {
    std::cerr << "asterism: this StarPU was built for at most " + std::to_string(most) + " " + what +
                     ", and any others are unused. scripts/starpu builds one that takes more\n";
  };
  if (conf.ncpus == -1 && starpu_cpu_worker_get_count() == STARPU_MAXCPUS &&
      starpu_worker_get_count() < cores_of_this_thread())
    warn(STARPU_MAXCPUS, "cores");
  if (conf.ncuda == -1 && starpu_cuda_worker_get_count() == STARPU_MAXCUDADEVS &&
      cuda::bus_addresses().size() > STARPU_MAXCUDADEVS)
    warn(STARPU_MAXCUDADEVS, "CUDA GPUs");
}

} // namespace

std::string policy_name() {
  const std::string chosen = variable("STARPU_SCHED");
  return chosen.empty() ? policy::definition()->policy_name : chosen;
}

std::string policy_names() {
  std::string names = policy::definition()->policy_name;
  for (const starpu_sched_policy* each : usable_starpu_policies()) names.append(", ").append(each->policy_name);
  return names;
}

std::string why_not_cuda_from_source(bool has_opencl_bodies) {
  if (has_opencl_bodies) return "the program has an OpenCL body, and was built without asterism_enable_cuda";
  if (starpu_getenv_number("STARPU_NOPENCL") > 0) return "STARPU_NOPENCL gives the GPUs to OpenCL";
  // The driver is slow to start.
  return starpu_getenv_number("STARPU_NCUDA") >= 0 ? "" : cuda::why_no_nvrtc();
}

void start_starpu(WorkerKinds kinds, const OwnGpus& own_gpus) {
  starpu_conf conf = configuration(kinds);
  if (own_gpus.cuda) {
    conf.ncuda = static_cast<int>(own_gpus.cuda->size());
    conf.use_explicit_workers_cuda_gpuid = 1;
    std::ranges::copy(*own_gpus.cuda, conf.workers_cuda_gpuid);
  }
  if (own_gpus.opencl) {
    conf.nopencl = static_cast<int>(own_gpus.opencl->size());
    conf.use_explicit_workers_opencl_gpuid = 1;
    std::ranges::copy(*own_gpus.opencl, conf.workers_opencl_gpuid);
  }
  TemporaryVariables variables;
  keep_to_the_quota(conf, variables);
  // A container has one copy on the host, which all cores use.
  variables.set("STARPU_USE_NUMA", "0");
  // The name would take precedence.
  if (conf.sched_policy != nullptr) variables.set("STARPU_SCHED", nullptr);
  if (!cuda::is_built()) variables.set("STARPU_NCUDA", "0");
  if (!opencl::is_built()) variables.set("STARPU_NOPENCL", "0");
  std::optional<BusFilesGuard> bus_files;
  if (starpu_is_initialized() == 0) {
    bus_files.emplace();
    if (!bus_files->substitute().empty()) variables.set("STARPU_PERF_MODEL_DIR", bus_files->substitute().c_str());
  }
  // Writing dirty buffers back in the background would stall the next kernel that writes them.
  variables.set_default("STARPU_MINIMUM_CLEAN_BUFFERS", "0");
  variables.set_default("STARPU_TARGET_CLEAN_BUFFERS", "0");
  // Otherwise a first start brings notices about calibrating the buses.
  variables.set_default("STARPU_SILENT", "1");
  // The suballocator keeps spare chunks of 32 MB, which can starve a device whose memory is capped.
  if (starpu_getenv("STARPU_LIMIT_CUDA_MEM") != nullptr) variables.set_default("STARPU_SUBALLOCATOR", "0");
  if (bus_files && bus_files->must_measure()) conf.bus_calibrate = 1;
  const int status = starpu_init(&conf);
  if (status == -ENODEV)
    throw Error("there is no worker to run on: check STARPU_NCPU, STARPU_NCUDA and STARPU_NOPENCL");
  if (status != 0) throw Error("StarPU did not start: " + std::generic_category().message(-status));
  if (bus_files) bus_files->vouch_for_files();
  warn_of_starpus_limits(conf);
}

} // namespace asterism::detail
