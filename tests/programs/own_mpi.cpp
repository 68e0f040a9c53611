// usage: test-own-mpi [funneled]. A program that starts and ends MPI itself, and has messages of its own.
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

#include <cstdio>
#include <numeric>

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
    MPI_Finalize();
  }
  const int total = std::reduce(memory.begin(), memory.end());
  std::printf("%d rows, total %d\n", rows, total);
  return rows == 1000 && total == 200000 && ast::Reduce(std::plus<>{})(ast::Vector<int>(5, 1)) == 5 ? 0 : 1;
}
