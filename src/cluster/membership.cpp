#include "src/cluster/membership.hpp"

#include "src/cluster/exchange.hpp"
#include "src/cluster/joint_trace.hpp"
#include "src/cluster/neighbours.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/progress.hpp"
#include "src/runtime/temporary_variables.hpp"
#include "src/runtime/variables.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

#include <dlfcn.h>

#include <charconv>
#include <cmath>

namespace asterism::detail {
namespace {

// About what a GPU is worth in cores, on work that memory bounds.
constexpr double share_of_a_gpu = 32;

struct Member {
  double share;
  std::size_t cores;
};

Transport* load_transport() {
  // Open MPI's own modules look for its symbols among the global ones.
  void* const library = dlopen(ASTERISM_MPI_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr)
    throw Error(
        std::string("the program was started as one of several ranks, but Asterism's part for MPI is missing (") +
        dlerror() + // NOLINT(concurrency-mt-unsafe): the message is the thread's own
        "). Install Asterism with MPI, or set ASTERISM_CLUSTER=0 to let each rank work by itself");
  return reinterpret_cast<decltype(&asterism_mpi_transport)>(dlsym(library, "asterism_mpi_transport"))();
}

double own_share(const Machine& machine) {
  if (const std::string given = variable("ASTERISM_RANK_SHARE"); !given.empty()) {
    const std::string_view text = given;
    double share = -1;
    if (std::from_chars(text.begin(), text.end(), share).ptr != text.end() || !(share >= 0 && share <= 1e9))
      end_job("ASTERISM_RANK_SHARE is \"" + std::string(text) + "\", but must be a number from 0 to 1e9");
    return share;
  }
  double share = 0;
  for (const Crew& crew : machine.crews)
    share += crew.is_gpu ? share_of_a_gpu : static_cast<double>(crew.workers.size());
  return share;
}

} // namespace

std::optional<std::vector<unsigned>> connect_to_ranks(bool may_use_cuda) {
  World& all = world();
  if (all.transport != nullptr) end_job("its runtime has failed to start");
  std::unique_ptr<Transport> transport(load_transport());
  const Seat seat = transport->connect(leave_ranks);
  all.transport = transport.release();
  all.rank = seat.index;
  all.ranks = seat.count;
  std::set_terminate([] { end_job(std::current_exception()); });
  take_own_cores(*all.transport);
  return take_own_gpus(*all.transport, may_use_cuda);
}

void meet_ranks(const Machine& machine) {
  World& all = world();
  {
    TemporaryVariables variables;
    variables.set_default("STARPU_MPI_NOBIND", "1");
    // Messages to a rank that is not yet listening must not hold up those to others.
    variables.set_default("STARPU_MPI_NDETACHED_SEND", "0");
    all.transport->start();
  }
  all.has_met = true;
  std::vector<double> shares;
  for (const Parcel& parcel :
       parcels_of_ranks("the start", packed(Member{own_share(machine), machine.cores_for_jobs}))) {
    shares.push_back(unpacked<Member>(parcel).share);
    all.cores.push_back(unpacked<Member>(parcel).cores);
  }
  if (std::ranges::max(shares) == 0) end_job("ASTERISM_RANK_SHARE is 0 on every rank");
  all.partition.emplace(shares);
  begin_joint_trace(machine);
}

void leave_ranks() {
  World& all = world();
  if (!all.has_met || all.has_parted) return;
  if (!is_collective()) end_job("a farm's job, or a thread other than the main one, has ended the program or MPI");
  const Awake awake;
  constexpr const char* what = "the end of the program";
  complete_wrapped(what);
  meet(what);
  end_joint_trace();
  all.has_parted = true;
  all.transport->stop();
  std::set_terminate(nullptr);
}

} // namespace asterism::detail
