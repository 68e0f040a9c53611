// usage: test-ranks CASE. Programs for ranks.sh, most of which go wrong on rank 1.
#include "support/simple_functions.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/arguments.hpp>
#include <asterism/by_key.hpp>
#include <asterism/cluster.hpp>
#include <asterism/farm.hpp>
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/matrix.hpp>
#include <asterism/matrix_market.hpp>
#include <asterism/reduce.hpp>
#include <asterism/slice.hpp>
#include <asterism/sparse_matrix.hpp>
#include <asterism/vector.hpp>
#include <asterism/wrap.hpp>

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <map>

namespace ast = asterism;
namespace cluster = ast::cluster;

namespace {

bool is_odd_one() { return cluster::rank() == 1; }

void smooth(ast::Vector<int>& v, int steps) {
  for (int step = 0; step < steps; ++step) ast::MapOverlap(slope).radius(1)(v, v);
}

int fail_on_odd_one(int x) { return is_odd_one() ? throw std::domain_error("the function gave up") : x; }

// Two threads must not exit at once.
void leave_on_odd_one(int status) {
  static std::atomic_flag is_leaving;
  if (is_odd_one() && !is_leaving.test_and_set()) std::exit(status); // NOLINT(concurrency-mt-unsafe)
}

void describe(ast::Vector<int>& v) {
  const std::size_t rows = cluster::read_local(v).rows();
  std::printf("rank %zu of %zu: %zu rows, %zu CPUs\n", cluster::rank(), cluster::size(), rows,
              ast::worker_count(ast::Device::Cpu));
}

// A terabyte, of which a few pages are touched.
void use_huge_container(ast::Vector<int>& /*v*/) {
  ast::Matrix<char> huge(1 << 20, 1 << 20);
  ast::fill(ast::slice(huge, 900000, 2), 3);
  std::printf("total %d\n", ast::Reduce(std::plus<>{})(ast::slice(huge, 899999, 4)));
}

const std::map<std::string_view, void (*)(ast::Vector<int>&)> cases{
    {"describe", describe},
    {"huge", use_huge_container},
    {"function", [](ast::Vector<int>& v) { ast::Map (&fail_on_odd_one)(v, v); }},
    {"job", [](ast::Vector<int>&) { ast::Farm(fail_on_odd_one)(std::vector<int>(100)); }},
    {"once", [](ast::Vector<int>&) { cluster::once([] { throw std::runtime_error("the disk is full"); }); }},
    {"key",
     [](ast::Vector<int>& v) {
       ast::ReduceByKey(std::plus<>{}).into(ast::slice(v, 0, 500), ast::indices(600), ast::Vector<int>(600));
     }},
    {"throw", [](ast::Vector<int>&) { fail_on_odd_one(0); }},
    {"sink",
     [](ast::Vector<int>&) {
       ast::Farm([](int n) { return n; }).stream([] { return std::optional(1); }, fail_on_odd_one);
     }},
    {"exit", [](ast::Vector<int>&) { leave_on_odd_one(0); }},
    {"exit-alone",
     [](ast::Vector<int>&) {
       leave_on_odd_one(3);
       pause();
     }},
    {"wrapped-in-job",
     [](ast::Vector<int>&) {
       std::vector<int> memory(10);
       std::optional wrapped = ast::wrap(memory);
       cluster::once([&] { wrapped.reset(); });
     }},
    {"file",
     [](ast::Vector<int>&) {
       for (int value = 1; value < 20; ++value) {
         ast::write_matrix_market("m.mtx", ast::SparseMatrix<int>(ast::Matrix<int>(100, 100, value)));
         if (ast::read_matrix_market<int>("m.mtx").read()[9999] != value) throw std::runtime_error("the file is wrong");
       }
       ast::write_matrix_market("missing/m.mtx", ast::SparseMatrix<int>(ast::Matrix<int>(1, 1, 1)));
     }},
    {"exit-in-job", [](ast::Vector<int>&) { ast::Farm(leave_on_odd_one)(std::vector<int>(100)); }},
    {"crash",
     [](ast::Vector<int>&) {
       if (is_odd_one()) static_cast<void>(std::raise(SIGKILL));
     }},
    {"view",
     [](ast::Vector<int>& v) {
       if (is_odd_one()) static_cast<void>(v.read());
     }},
    {"size", [](ast::Vector<int>& v) { v = ast::Vector<int>(is_odd_one() ? 601 : 600); }},
};

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): that is one of the cases
  if (argc != 2) return 2;
  ast::Vector<int> v(600, 1);
  smooth(v, 3);
  cases.at(argv[1])(v);
  // More than may be queued, so that a rank that is left alone comes to wait.
  smooth(v, std::string_view(argv[1]) == "exit" ? 20000 : 3);
  std::printf("finished with %d\n", ast::Reduce(std::plus<>{})(v));
}
