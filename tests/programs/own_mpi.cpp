// usage: test-own-mpi [funneled]. A program that starts and ends MPI itself, and has messages of its own.
#include "src/cluster/forced_shares.hpp"
#include "support/fusing.hpp"
#include "support/simple_functions.hpp"

#include <asterism/arguments.hpp>
#include <asterism/cluster.hpp>
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/reduce.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>
#include <asterism/wrap.hpp>

#include <mpi.h>
#include <starpu.h>

#include <atomic>
#include <cstdio>
#include <numeric>
#include <thread>

namespace ast = asterism;

namespace {

ast::Vector<int> made_before_main(1000, 1); // NOLINT(bugprone-throwing-static-initialization)

// A view must not wait for the halos of another container, which rank 0 sends only once it has heard from rank 1.
void view_beside_a_stencil() {
  ast::Vector<int> viewed(1000, 1);
  ast::Vector<int> between(1000);
  ast::Vector<int> out(1000);
  for (int step = 0; step < 50; ++step) {
    ast::Map(count_up)(between, viewed);
    if (ast::cluster::rank() == 0) MPI_Recv(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    ast::MapOverlap(slope).radius(1)(out, between);
    static_cast<void>(ast::cluster::write_local(viewed));
    if (ast::cluster::rank() == 1) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
}

// Whether no task runs for a tenth of a second, at some time within ten.
bool workers_go_idle() {
  for (int attempt = 0; attempt < 100; ++attempt) {
    bool is_idle = true;
    for (int look = 0; look < 100; ++look) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      is_idle &= starpu_task_nsubmitted() == 0;
    }
    if (is_idle) return true;
  }
  return false;
}

// Rank 0 sends its last halo only once rank 1 has done the inside of that step.
bool inside_beside_its_halos() {
  constexpr int last_step = 9;
  const EagerFusion in_lanes(8);
  ast::detail::force_shares([] { return std::vector<double>(); });
  static std::atomic<bool> has_begun = false; // a call waits for a function that captures
  const auto add_neighbours = [](ast::Region1D<int> region, int step) {
    if (step == last_step) has_begun = true;
    return region(-1) + region(1);
  };
  ast::Vector<int> now(3000, 1);
  ast::Vector<int> next(3000);
  for (int step = 0; step <= last_step; ++step, swap(now, next)) {
    if (step == last_step && ast::cluster::rank() == 0)
      MPI_Recv(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    ast::MapOverlap(add_neighbours).radius(1).edge(ast::Edge::Duplicate)(next, now, step);
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  const bool waits = ast::cluster::rank() == 1;
  while (waits && !has_begun && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  const bool was_in_time = !waits || has_begun;
  const bool stays_idle = !waits || workers_go_idle();
  if (waits) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  ast::detail::force_shares({});
  return ast::Reduce(std::plus<>{})(now) == 3000 << (last_step + 1) && was_in_time && stays_idle;
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  const bool is_funneled = argc > 1;
  int level = 0;
  if (is_funneled) MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  else MPI_Init(&argc, &argv);
  std::vector<int> memory(1000);
  int rows = 0;
  {
    auto wrapped = ast::wrap(memory);
    const auto own_rows = static_cast<int>(ast::cluster::read_local(wrapped).rows());
    for (int step = 0; step < 200; ++step) {
      ast::Map(std::plus<>{})(wrapped, wrapped, made_before_main);
      ast::Map(mirrored)(wrapped, ast::indices(1000), ast::whole(wrapped));
      if (is_funneled) ast::wait();
      MPI_Allreduce(&own_rows, &rows, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    // No map may wait for the next rank, which makes its own only once it has heard from this one.
    ast::Vector<int> apart(1000);
    const auto rank = static_cast<int>(ast::cluster::rank());
    if (!is_funneled && rank > 0) MPI_Recv(nullptr, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int step = 0; step < 50; ++step) ast::Map(count_up)(apart, apart);
    if (!is_funneled && ast::cluster::rank() + 1 < ast::cluster::size())
      MPI_Send(nullptr, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
    if (is_funneled) ast::wait();
    else view_beside_a_stencil();
    if (!is_funneled && !inside_beside_its_halos()) MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
  }
  const int total = std::reduce(memory.begin(), memory.end());
  std::printf("%d rows, total %d\n", rows, total);
  return rows == 1000 && total == 200000 && ast::Reduce(std::plus<>{})(ast::Vector<int>(5, 1)) == 5 ? 0 : 1;
}
