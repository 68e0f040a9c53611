// Times sparse matrices, folds by key and graphs beside their peers, with the workers that the environment has on.
#include "irregular.hpp"

#include <asterism/device.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

namespace benchmark {
namespace {

using asterism::Device;
using std::size_t;

bool on_cpus_alone() { return asterism::worker_count(Device::Cuda) + asterism::worker_count(Device::OpenCl) == 0; }

std::vector<Contender> gpu_products([[maybe_unused]] const Csr& matrix, [[maybe_unused]] int products) {
#ifdef BENCHMARK_HAS_CUDA
  if (asterism::worker_count(Device::Cuda) > 0) return cusparse_spmv(matrix, products);
#endif
  return {};
}

Check equals(std::vector<float> expected) {
  return
      [expected = std::move(expected)](std::span<const float> result) { return std::ranges::equal(result, expected); };
}

void time_product(const char* name, const Coordinates& entries, double target_on_cpus) {
  std::vector<float> expected(static_cast<size_t>(entries.size));
  for (size_t at = 0; at < entries.rows.size(); ++at)
    expected[static_cast<size_t>(entries.rows[at])] +=
        static_cast<float>(factor_at(static_cast<size_t>(entries.cols[at])));
  const Built ours = asterism_spmv(entries);
  std::cout << name << " has " << ours.csr.columns.size() << " entries\n";
  std::vector<Contender> contenders = on_cpus_alone() ? std::vector{eigen_spmv(ours.csr)} : gpu_products(ours.csr, 1);
  contenders.push_back(ours.contender);
  compare(name, contenders, on_cpus_alone() ? Method{1, 8} : Method{10}, equals(expected),
          on_cpus_alone() ? target_on_cpus : 1.15);
}

// `shrink` is the logarithm of a factor by which all sizes are cut.
void time_products(int shrink) {
  time_product("banded", band(21 - shrink), 1.0);
  time_product("power-law", power_law(21 - shrink), 0.8);
}

void time_forms(int shrink) {
  const size_t side = 7072 >> shrink / 2;
  for (const size_t density : {1U, 10U, 100U, 500U, 1000U})
    for (const bool starts_dense : {true, false})
      compare(((starts_dense ? "from dense, " : "from sparse, ") + std::to_string(density) + "/1000").c_str(),
              asterism_forms(side, density, starts_dense), {1, 0, 1},
              [&](std::span<const float> result) { return is_product_of_forms(side, density, result); }, 1.15);
}

void time_sum_by_key(size_t count, int keys, bool are_spread, double target) {
  const KeyedValues pairs = keyed_values(count, keys, are_spread);
  std::vector<float> expected(static_cast<size_t>(keys));
  const int spacing = are_spread ? 0x7FFFFFFF / keys : 1;
  for (size_t at = 0; at < count; ++at) expected[static_cast<size_t>(pairs.keys[at] / spacing)] += pairs.values[at];
  std::erase(expected, 0);
  std::vector<Contender> contenders;
#ifdef BENCHMARK_HAS_CUDA
  if (asterism::worker_count(Device::Cuda) > 0) contenders.push_back(thrust_sum_by_key(pairs));
#endif
  contenders.push_back(asterism_sum_by_key(pairs));
  compare((std::to_string(keys) + (are_spread ? " spread keys" : " keys")).c_str(), contenders,
          on_cpus_alone() ? Method{1, 1, 1} : Method{1, 8}, equals(expected), target);
}

void time_keys(int shrink) {
  for (const bool are_spread : {false, true}) {
    time_sum_by_key(size_t{50'000'000} >> shrink, 1000, are_spread, 0.5);
    time_sum_by_key(size_t{50'000'000} >> shrink, 10'000'000 >> shrink, are_spread, are_spread ? 1.15 : 1.0);
  }
}

void time_words(int shrink) {
  Text text = zipf_text(size_t{1} << (30 - shrink));
  std::vector<Contender> contenders;
  if (on_cpus_alone()) contenders.push_back(tbb_word_count(text.bytes));
  contenders.push_back(asterism_word_count(text.bytes));
  compare("word count", contenders, {1, 1, 1}, equals(text.counts), 1.1);
}

void time_graphs(int shrink) {
  const GraphWork ours = asterism_graph_work(power_law(21 - shrink));
  const Contender peer = openmp_bfs(ours.out_edges, ours.in_edges);
  std::vector<float> levels;
  peer.start();
  peer.result_passes([&](std::span<const float> result) {
    levels.assign(result.begin(), result.end());
    return true;
  });
  compare("bfs", on_cpus_alone() ? std::vector{peer, ours.bfs} : std::vector{ours.bfs}, {1, 2, 1}, equals(levels),
          1.25);

  // The products alone are a yardstick, and give no ranks.
  std::vector<Contender> contenders = gpu_products(ours.in_edges, rank_steps);
  for (Contender& yardstick : contenders) yardstick.result_passes = [](const Check& /*check*/) { return true; };
  contenders.push_back(ours.pagerank);
  const std::vector<float> ranks = plain_ranks(ours.out_edges, ours.in_edges);
  const auto is_near = [](float a, float b) { return std::abs(a - b) <= 1e-6f * b; };
  compare(
      "16 PageRank steps", contenders, {1, 2, on_cpus_alone() ? 1 : 3},
      [&](std::span<const float> result) { return std::ranges::equal(result, ranks, is_near); }, 1.3);
}

void run(std::vector<std::string> words) {
  const std::map<std::string, void (*)(int)> parts{{"spmv", time_products},
                                                   {"adaptive", time_forms},
                                                   {"keys", time_keys},
                                                   {"words", time_words},
                                                   {"graphs", time_graphs}};
  // Small sizes only check the results.
  const int shrink = std::erase(words, "small") > 0 ? 10 : 0;
  if (!std::ranges::all_of(words, [&](const std::string& word) { return parts.contains(word); }))
    throw std::runtime_error(
        "usage: asterism-irregular-benchmark [small] [spmv | adaptive | keys | words | graphs]...");
  std::cout << "== irregular data on " << asterism::worker_count(Device::Cpu) << " CPU, "
            << asterism::worker_count(Device::Cuda) << " CUDA and " << asterism::worker_count(Device::OpenCl)
            << " OpenCL workers\n";
  for (const auto& [name, time] : parts)
    if (words.empty() || std::ranges::count(words, name) > 0) time(shrink);
}

} // namespace
} // namespace benchmark

int main(int argc, char** argv) {
  try {
    benchmark::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "asterism-irregular-benchmark: " << error.what() << '\n';
    return 1;
  }
}
