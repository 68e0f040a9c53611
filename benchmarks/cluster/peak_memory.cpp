// usage: [mpirun -n N] asterism-memory-benchmark sort|graph SIZE
// Prints the greatest peak memory of any rank in MB, the seconds that the work took, and a checksum of its result.
#include <asterism/asterism.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <iostream>

namespace ast = asterism;

namespace {

using std::size_t;

constexpr size_t edges_of_a_vertex = 16;

ASTERISM_FUNCTION(uint32_t, scrambled, (size_t index, uint64_t seed, uint64_t limit), {
  uint64_t bits = (index + seed) * 0x9E3779B97F4A7C15UL;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9UL;
  return (uint32_t)((bits >> 32) % limit);
});

ASTERISM_FUNCTION(uint64_t, weighted, (uint32_t number, size_t index), { return number * (index % 1009 + 1); });

ast::Vector<std::uint32_t> random_numbers(size_t count, std::uint64_t seed, std::uint64_t limit) {
  ast::Vector<std::uint32_t> numbers(count);
  ast::Map(scrambled)(numbers, ast::indices(count), seed << 40, limit);
  return numbers;
}

std::uint64_t checksum_of(const ast::Vector<std::uint32_t>& numbers) {
  return ast::MapReduce(weighted, std::plus<>{})(numbers, ast::indices(numbers.size()));
}

std::uint64_t sort_keys(size_t count) {
  ast::Vector<std::uint32_t> keys = random_numbers(count, 1, std::uint64_t{1} << 32);
  ast::sort(keys);
  return checksum_of(keys);
}

std::uint64_t build_graph(size_t edges) {
  const size_t vertices = edges / edges_of_a_vertex + 1;
  const ast::Graph graph(vertices, random_numbers(edges, 1, vertices), random_numbers(edges, 2, vertices));
  return checksum_of(graph.out_edges().columns()) + 3 * checksum_of(graph.in_edges().columns());
}

long greatest_peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  // With this many elements every rank owns some.
  ast::Vector<long> peaks(256 * ast::cluster::size());
  std::ranges::fill(ast::cluster::write_local(peaks), usage.ru_maxrss);
  return ast::Reduce(ast::maximum)(peaks);
}

} // namespace

int main(int argc, char** argv) try {
  const std::string work = argc == 3 ? argv[1] : "";
  if (work != "sort" && work != "graph") throw std::invalid_argument("usage: sort|graph SIZE");
  ast::wait();
  const auto began = std::chrono::steady_clock::now();
  const std::uint64_t checksum = (work == "sort" ? sort_keys : build_graph)(std::stoul(argv[2]));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  const long kilobytes = greatest_peak_kilobytes();
  if (ast::cluster::rank() == 0) std::printf("%ld %.2f %lu\n", kilobytes * 1024 / 1000000, taken.count(), checksum);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
