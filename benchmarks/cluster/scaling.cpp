// The model is in docs/clusters.md.
#include "cluster.hpp"

#include <asterism/asterism.hpp>

#include <cstdio>
#include <future>

namespace ast = asterism;

namespace benchmark {
namespace {

using std::size_t;

ASTERISM_FUNCTION(float, axpy, (float x, float y), { return x + y / 2; });
ASTERISM_FUNCTION(float, blur, (ast::Region3D<float> t),
                  { return (t(-1, 0, 0) + t(1, 0, 0) + t(0, -1, 0) + t(0, 1, 0) + t(0, 0, -1) + t(0, 0, 1)) / 6; });
ASTERISM_FUNCTION(float, mean_of_sides, (ast::Region1D<float> r), { return (r(-1) + r(1)) / 2; });
ASTERISM_FUNCTION(float, pull, (float a, float b), { return rsqrt((a - b) * (a - b) + 1); });
ASTERISM_FUNCTION(size_t, scattered, (size_t at, size_t count), { return (at * 0x9E3779B97F4A7C15UL >> 20) % count; });
ASTERISM_FUNCTION(size_t, row_of_entry, (size_t at), { return at / 16; });

constexpr size_t keys = 1000;
constexpr size_t bodies_side = 1 << 13;
constexpr double bodies = 1 << 20;
constexpr double job_seconds = 0.1;

double real(size_t count) { return static_cast<double>(count); }

double seconds_a_call(int calls, const std::function<void()>& call) {
  std::vector<double> samples(9);
  for (double& sample : samples)
    sample = seconds_of([&] {
      for (int done = 0; done < calls; ++done) call();
      ast::wait();
    });
  return median_of(samples) / calls;
}

// In seconds.
struct Network {
  double message; // L + 2o
  double round;   // R, of a collective
  double gap;     // g, between small messages
  double byte;    // G
  double record;  // c

  [[nodiscard]] double of_totals(double ranks, double bytes) const {
    return std::ceil(std::log2(ranks)) * round + (ranks - 1) * bytes * byte;
  }
  [[nodiscard]] double of_whole(double ranks, double bytes) const { return 2 * (ranks - 1) * gap + bytes * byte; }
};

Network measure_network(size_t elements) {
  const double ranks = real(ast::cluster::size());
  ast::Vector<float> few(ast::cluster::size());
  ast::Vector<float> many(elements);
  ast::Vector<float> out(ast::cluster::size());
  const auto seconds_to_share = [&](int calls, ast::Vector<float>& v) {
    const auto first = [](ast::Vec<float> all) { return all(0); };
    const auto renew = [&] { ast::fill(v, 1); };
    return seconds_a_call(calls, [&] { renew(), ast::Map(first)(out, ast::whole(v)); }) - seconds_a_call(calls, renew);
  };
  const auto swap_halos = [&] {
    ast::MapOverlap(mean_of_sides).radius(1)(out, few);
    swap(out, few);
  };
  // To share a container, each rank sends to and receives from each other.
  return {seconds_a_call(200, swap_halos),
          seconds_a_call(200, [&] { ast::Reduce(std::plus<>{})(few); }) / std::ceil(std::log2(ranks)),
          seconds_to_share(200, few) / (2 * (ranks - 1)),
          seconds_to_share(4, many) / (real(elements) * sizeof(float) * (ranks - 1) / ranks),
          seconds_of_records(1000).later};
}

// The seconds of one rank's share.
struct Work {
  double map, reduce, scan, stencil, pair, by_key, merged_key, spmv, superstep;
};

// Its thread works by itself, on all ranks at once.
Work measure_work(size_t n, size_t side) {
  ast::Vector<float> x(n, 1);
  ast::Vector<float> y(n, 1);
  const ast::Tensor3<float> cube(side, side, side, 1);
  ast::Tensor3<float> blurred(side, side, side);
  const auto some = ast::slice(x, 0, std::min(n, bodies_side));
  ast::Vector<float> forces(some.size());
  ast::Vector<size_t> rows(n);
  ast::Vector<size_t> cols(n);
  ast::Map(row_of_entry)(rows, ast::indices(n));
  ast::Map(scattered)(cols, ast::indices(n), n / 16);
  const auto matrix = ast::SparseMatrix<float>::from_triplets(n / 16, n / 16, rows, cols, x);
  const ast::Graph graph(matrix);
  ast::Map(scattered)(cols, ast::indices(n), keys);
  const auto by_key = [&](size_t count) {
    return ast::ReduceByKey(std::plus<>{})(ast::slice(cols, 0, count), ast::slice(x, 0, count));
  };
  if (ast::Reduce(std::plus<>{})(by_key(n).totals) != static_cast<float>(n)) throw std::runtime_error("a sum is wrong");
  const auto time = [](const auto& call) { return seconds_a_call(4, call); };
  return {time([&] { ast::Map(axpy)(y, x, y); }),
          time([&] { ast::Reduce(std::plus<>{})(x); }),
          time([&] { ast::Scan(std::plus<>{})(y, x); }),
          time([&] { ast::MapOverlap(blur).radius(1, 1, 1)(blurred, cube); }),
          time([&] { ast::MapPairsReduce(pull, std::plus<>{})(forces, some, some); }) / real(some.size() * some.size()),
          time([&] { by_key(n); }),
          time([&] { by_key(keys); }) / keys,
          time([&] { ast::spmv(ast::slice(y, 0, n / 16), matrix, ast::slice(x, 0, n / 16)); }),
          time([&] { static_cast<void>(ast::pagerank(graph, {.tolerance = 1e-30, .most_steps = 8})); }) / 8};
}

void print_row(const char* name, double work, const std::function<double(double ranks)>& seconds) {
  std::printf("| %s | %.1f |", name, 1e3 * work);
  for (const double ranks : {10.0, 100.0, 1000.0}) std::printf(" %.1f |", 1e3 * seconds(ranks));
  std::printf("\n");
}

} // namespace

void estimate_scaling(size_t elements) {
  if (ast::cluster::size() < 2) throw std::runtime_error("the constants need two ranks or more");
  const auto side = static_cast<size_t>(std::cbrt(real(elements) + 0.5));
  const Network net = measure_network(elements);
  const Work work = std::async(std::launch::async, measure_work, elements, side).get();
  const RecordSeconds few = seconds_of_records(4);
  const RecordSeconds many = seconds_of_records(1000);
  if (ast::cluster::rank() > 0) return;
  std::printf("a stencil's records on paper, in us for 4 and 1,000 ranks: %.2f and %.2f (target: twice at most); in "
              "its first steps %.1f and %.1f\n",
              1e6 * few.later, 1e6 * many.later, 1e6 * few.first, 1e6 * many.first);
  std::printf("L + 2o = %.1f us, R = %.1f us, g = %.1f us, G = %.3f ns a byte, c = %.3f us, k = %.3f us a key\n",
              1e6 * net.message, 1e6 * net.round, 1e6 * net.gap, 1e9 * net.byte, 1e6 * net.record,
              1e6 * work.merged_key);
  std::printf("An estimate, in ms a call:\n| skeleton | 1 rank, measured | 10 | 100 | 1,000 |\n");
  const double rows = real(elements) / 16;
  const auto with_borders = [&](double seconds, double bytes) {
    return [=](double /*p*/) { return std::max(seconds, net.message + 2 * bytes * net.byte) + net.record; };
  };
  const auto with_totals = [&](double seconds) {
    return [=](double p) { return seconds + 2 * net.record + net.of_totals(p, 16); };
  };
  print_row("Map", work.map, [&](double /*p*/) { return work.map + net.record; });
  print_row("Reduce", work.reduce, with_totals(work.reduce));
  print_row("Scan", work.scan, with_totals(work.scan));
  print_row("3D stencil", work.stencil, with_borders(work.stencil, real(side * side * sizeof(float))));
  print_row("pairs", work.pair * bodies * bodies,
            [&](double p) { return work.pair * bodies * bodies / p + net.of_whole(p, 4 * bodies) + net.record; });
  print_row("spmv, banded", work.spmv, [&](double p) { return work.spmv + with_borders(0, 4 * rows / 100)(p); });
  print_row("spmv, scattered", work.spmv,
            [&](double p) { return work.spmv + net.of_whole(p, 4 * rows * (p - 1)) + net.record; });
  print_row("by key", work.by_key, [&](double p) {
    const double samples = std::max(8192 / p, 64.0);
    return work.by_key + net.of_totals(p, 16 * samples + 8 * p) + net.of_whole(p, 16 * keys) +
           (p * samples + keys) * work.merged_key;
  });
  print_row("Pregel, scattered", work.superstep, [&](double p) {
    return with_totals(work.superstep)(p) + 4 * net.record + 2 * net.of_whole(p, 4.5 * rows * (p - 1));
  });
  print_row("farm", job_seconds, [&](double p) { return job_seconds + net.record + net.of_totals(p, 64); });
}

} // namespace benchmark
