#include "src/runtime/startup.hpp"

#include "src/cuda/backend.hpp"
#include "src/opencl/backend.hpp"

#include <asterism/error.hpp>

#include <starpu.h>

#include <cstdlib>
#include <string>
#include <system_error>
#include <vector>

namespace asterism::detail {
namespace {

// Work stealing balances like cores best. Only a policy with models can tell what a transfer is worth.
const char* default_policy(const starpu_conf& conf) {
  const bool has_devices = (conf.ncuda != 0 && cuda::has_device()) || (conf.nopencl != 0 && opencl::has_device());
  return has_devices ? "dmda" : "lws";
}

// NOLINTBEGIN(concurrency-mt-unsafe): StarPU has no other way in for these settings

// Defaults for variables that the user has not set, withdrawn again so that child processes do not inherit them.
class EnvironmentDefaults {
public:
  EnvironmentDefaults() = default;
  EnvironmentDefaults(const EnvironmentDefaults&) = delete;
  EnvironmentDefaults& operator=(const EnvironmentDefaults&) = delete;
  ~EnvironmentDefaults() {
    for (const char* name : set_) unsetenv(name);
  }

  void add(const char* name, const char* value) {
    if (std::getenv(name) != nullptr) return;
    setenv(name, value, 0);
    set_.push_back(name);
  }

private:
  std::vector<const char*> set_;
};

// NOLINTEND(concurrency-mt-unsafe)

// StarPU would only warn, and go on with another policy.
void check_policy_name() {
  const char* value = starpu_getenv("STARPU_SCHED");
  const std::string wanted = value != nullptr ? value : "";
  if (wanted.empty() || wanted == "help" || wanted == "heft" || starpu_getenv("STARPU_SCHED_LIB") != nullptr) return;
  std::string known;
  for (starpu_sched_policy* const* policy = starpu_sched_get_predefined_policies(); *policy != nullptr; ++policy) {
    // This one runs nothing until the program asks StarPU itself to wait.
    if (std::string_view((*policy)->policy_name) == "graph_test") continue;
    if (wanted == (*policy)->policy_name) return;
    known += (known.empty() ? "" : ", ") + std::string((*policy)->policy_name);
  }
  throw Error("STARPU_SCHED=" + wanted + " names no scheduling policy that can be used. The policies are: " + known);
}

starpu_conf configuration(Staffing staffing) {
  starpu_conf conf;
  starpu_conf_init(&conf);
  conf.catch_signals = starpu_getenv_number_default("STARPU_CATCH_SIGNALS", 0);

  // A GPU with a CUDA worker is not offered to OpenCL. STARPU_NCUDA still overrides this.
  if (staffing != Staffing::All) conf.ncuda = 0;
  if (staffing == Staffing::OneCpu) {
    conf.precedence_over_environment_variables = 1;
    conf.ncpus = 1;
    conf.nopencl = 0;
  }
  if (conf.sched_policy_name == nullptr) conf.sched_policy_name = default_policy(conf);
  return conf;
}

} // namespace

void start_starpu(Staffing staffing) {
  if (starpu_is_initialized() == 0) check_policy_name();
  EnvironmentDefaults defaults;
  // Writing dirty buffers back in the background would stall the next kernel that writes them.
  defaults.add("STARPU_MINIMUM_CLEAN_BUFFERS", "0");
  defaults.add("STARPU_TARGET_CLEAN_BUFFERS", "0");
  // Otherwise each new function brings a notice that its model is being calibrated.
  defaults.add("STARPU_SILENT", "1");
  // The suballocator keeps spare chunks of 32 MB, which can starve a device whose memory is capped.
  if (starpu_getenv("STARPU_LIMIT_CUDA_MEM") != nullptr) defaults.add("STARPU_SUBALLOCATOR", "0");
  starpu_conf conf = configuration(staffing);
  const int status = starpu_init(&conf);
  if (status == -ENODEV)
    throw Error("there is no worker to run on: check STARPU_NCPU, STARPU_NCUDA and STARPU_NOPENCL");
  if (status != 0) throw Error("StarPU did not start: " + std::generic_category().message(-status));
}

} // namespace asterism::detail
