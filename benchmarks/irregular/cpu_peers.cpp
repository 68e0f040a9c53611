#include "irregular.hpp"

#include <Eigen/SparseCore>
#include <absl/container/flat_hash_map.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

namespace benchmark {
namespace {

using std::size_t;
using Counts = absl::flat_hash_map<std::string_view, size_t>;

std::vector<size_t> count_words(std::string_view text) {
  tbb::enumerable_thread_specific<Counts> of_threads(size_t{1} << 18);
  tbb::parallel_for(tbb::blocked_range<size_t>(0, text.size(), 1 << 16), [&](const auto& range) {
    Counts& counts = of_threads.local();
    size_t at = range.begin();
    while (at > 0 && at < range.end() && text[at - 1] != ' ') ++at;
    for (; at < range.end(); ++at) {
      const size_t first = at;
      while (at < text.size() && text[at] != ' ') ++at;
      if (at > first) ++counts[text.substr(first, at - first)];
    }
  });
  std::vector<Counts> maps(std::make_move_iterator(of_threads.begin()), std::make_move_iterator(of_threads.end()));
  for (size_t gap = 1; gap < maps.size(); gap *= 2) {
    tbb::parallel_for(size_t{0}, maps.size() - gap, 2 * gap, [&](size_t left) {
      for (const auto& [word, count] : std::exchange(maps[left + gap], {})) maps[left][word] += count;
    });
  }
  std::vector<std::pair<std::string_view, size_t>> sorted(maps[0].begin(), maps[0].end());
  tbb::parallel_sort(sorted);
  std::vector<size_t> totals(sorted.size());
  std::ranges::transform(sorted, totals.begin(), [](const auto& entry) { return entry.second; });
  return totals;
}

} // namespace

Contender eigen_spmv(const Csr& matrix) {
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> a(matrix.size, matrix.size,
                                                                         matrix.offsets.back(), matrix.offsets.data(),
                                                                         matrix.columns.data(), matrix.values.data());
  const auto x = std::make_shared<Eigen::VectorXd>(matrix.size);
  const auto y = std::make_shared<Eigen::VectorXd>(matrix.size);
  for (size_t index = 0; double& value : *x) value = factor_at(index++);
  return fetching("Eigen", [=] { y->noalias() = a * *x; }, [] {}, [=] { return *y; });
}

Contender tbb_word_count(const std::string& text) {
  const auto totals = std::make_shared<std::vector<size_t>>();
  return fetching("oneTBB", [&text, totals] { *totals = count_words(text); }, [] {}, [=] { return *totals; });
}

} // namespace benchmark
