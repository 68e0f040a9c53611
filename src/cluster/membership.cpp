#include "src/cluster/membership.hpp"

#include "src/cluster/collectives.hpp"
#include "src/cluster/exchange.hpp"
#include "src/cluster/joint_trace.hpp"
#include "src/cluster/neighbours.hpp"
#include "src/cluster/notices.hpp"
#include "src/running.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/progress.hpp"
#include "src/runtime/temporary_variables.hpp"
#include "src/runtime/variables.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

#include <dlfcn.h>

#include <cmath>
#include <thread>

namespace asterism::detail {
namespace {

// About what a GPU is worth in cores, on work that memory bounds.
constexpr double share_of_a_gpu = 32;

// For a rank that exits with an error, since the others may be about to do the same.
constexpr std::chrono::seconds patience_at_exit{5};

constinit std::atomic<bool> all_have_ended = false;

struct Member {
  double share;
  bool is_given;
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

Member own_member(const Machine& machine) {
  try {
    if (const std::optional<double> given = given_rank_share()) return {*given, true, machine.cores_for_jobs};
  } catch (const Error& error) {
    end_job(error.what());
  }
  double share = 0;
  for (const Team& team : machine.teams)
    share += team.is_gpu ? share_of_a_gpu : static_cast<double>(team.workers.size());
  return {share, false, machine.cores_for_jobs};
}

} // namespace

OwnGpus connect_to_ranks(bool may_use_cuda) {
  World& all = world();
  if (all.transport != nullptr) end_job("its runtime has failed to start");
  std::unique_ptr<Transport> transport(load_transport());
  const Seat seat = transport->connect(leave_ranks);
  all.transport = transport.release();
  all.rank = seat.index;
  all.ranks = seat.count;
  std::set_terminate([] { end_job(std::current_exception()); });
  all.shares_cores = !take_own_cores(*all.transport);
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
  notices().start();
  for (const Parcel& parcel : parcels_of_ranks("the start", packed(own_member(machine)))) {
    const auto member = unpacked<Member>(parcel);
    all.shares.push_back(member.share);
    all.shares_are_given |= member.is_given;
    all.cores.push_back(member.cores);
  }
  if (std::ranges::max(all.shares) == 0) end_job("ASTERISM_RANK_SHARE is 0 on every rank");
  all.home = std::make_shared<Partition>(all.shares);
  begin_joint_trace(machine);
}

void watch_exit(int status, void* /*unused*/) {
  if (!world().is_together() || !workers_are_running() || (status == 0 && !world().transport->program_ends_mpi()))
    return;
  std::thread([status] {
    std::this_thread::sleep_for(patience_at_exit);
    if (!all_have_ended)
      end_job(status != 0 ? "it has exited with status " + std::to_string(status)
                          : "it has exited without MPI_Finalize");
  }).detach();
}

void leave_ranks() {
  World& all = world();
  if (!all.is_together()) return;
  if (!is_collective()) end_job("a farm's job, or a thread other than the main one, has ended the program or MPI");
  const Awake awake;
  constexpr const char* what = "the end of the program";
  complete_wrapped(what);
  meet(what);
  all_have_ended = true;
  end_joint_trace();
  notices().stop();
  all.has_parted = true;
  all.transport->stop();
  std::set_terminate(nullptr);
}

} // namespace asterism::detail
