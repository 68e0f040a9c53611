#include "src/runtime/launch.hpp"

#include "src/runtime/variables.hpp"

#include <cstdlib>
#include <string_view>

// NOLINTBEGIN(concurrency-mt-unsafe): this runs as the library is loaded

namespace asterism::detail {
namespace {

bool read_environment() {
  if (variable("ASTERISM_CLUSTER") == "0") return false;
  // Those of Open MPI's mpirun, and of launchers with PMI-2.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
    if (const char* size = std::getenv(name)) return std::string_view(size) != "1";
  const char* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return std::getenv("PMIX_RANK") != nullptr && (tasks == nullptr || std::string_view(tasks) != "1");
}

// A plain MPI_Init of the program's then lets it call MPI while StarPU's thread does.
__attribute__((constructor)) void ask_for_threads() {
  if (is_one_of_several()) setenv("OMPI_MPI_THREAD_LEVEL", "3", 0);
}

} // namespace

bool is_one_of_several() {
  static const bool answer = read_environment();
  return answer;
}

} // namespace asterism::detail

// NOLINTEND(concurrency-mt-unsafe)
