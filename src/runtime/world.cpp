#include "src/runtime/world.hpp"

#include "src/running.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/launch.hpp"

#include <asterism/cluster.hpp>

#include <unistd.h>

#include <cstdio>

namespace asterism::detail {
namespace {

constinit thread_local int alone_scopes = 0;

} // namespace

bool on_main_thread() {
  static thread_local const bool is_main = gettid() == getpid();
  return is_main;
}

const World& met_world() {
  if (is_one_of_several() && !world().has_met && !world().has_parted) running_machine();
  return world();
}

const Partition& home_partition() { return *met_world().home; }

bool is_collective() {
  return is_one_of_several() && alone_scopes == 0 && on_main_thread() && Job::current() == nullptr &&
         !world().has_parted && !on_worker_thread();
}

std::size_t sharing_ranks() { return is_collective() ? met_world().ranks : 1; }

Alone::Alone() { ++alone_scopes; }

Alone::~Alone() { --alone_scopes; }

void end_job(const std::string& why) {
  // Never unlocked, so that one thread speaks.
  static std::mutex speaking;
  speaking.lock();
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  static_cast<void>(std::fflush(nullptr));
  static_cast<void>(std::fprintf(stderr, "asterism: rank %zu of %zu, on %s, ends the job: %s\n", world().rank,
                                 world().ranks, host.data(), why.c_str()));
  world().transport->end_all_ranks();
  _exit(1);
}

void end_program(const std::string& why) {
  if (world().is_together()) end_job(why);
  static_cast<void>(std::fflush(nullptr));
  static_cast<void>(std::fprintf(stderr, "asterism: %s\n", why.c_str()));
  _exit(1);
}

void end_job(const std::exception_ptr& exception) {
  try {
    if (exception) std::rethrow_exception(exception);
    end_job("std::terminate was called");
  } catch (const std::exception& error) {
    end_job(error.what());
  } catch (...) {
    end_job("an exception was thrown that is no std::exception");
  }
}

} // namespace asterism::detail

std::size_t asterism::cluster::rank() { return detail::met_world().rank; }

std::size_t asterism::cluster::size() { return detail::met_world().ranks; }
