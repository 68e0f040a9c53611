// Sorts, selections, scans, sums by key, matrices and stencils, beside their CUDA peers.
#include "cases.hpp"
#include "cuda_peers.hpp"

#include <asterism/asterism.hpp>

#include <numeric>

namespace ast = asterism;

namespace benchmark::library {
namespace {

using std::size_t;
using Word = std::uint32_t;

ASTERISM_FUNCTION(bool, is_above, (float number, float bound), { return number > bound; });
ASTERISM_FUNCTION(uint32_t, unlike_bits, (uint32_t a, uint32_t b), { return a ^ b; });
ASTERISM_FUNCTION(uint8_t, box_mean, (ast::Region2D<uint8_t> r), {
  int sum = 0;
  for (int row = -1; row <= 1; ++row)
    for (int col = -1; col <= 1; ++col) sum += r(row, col);
  return (uint8_t)(sum / 9);
});
ASTERISM_FUNCTION(float, cross_sum, (ast::Region2D<float> r),
                  { return r(0, 0) + r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1); });

// run() leaves our result in `ours`. Both that and the peer's must pass is_right().
void against(const char* name, double target, [[maybe_unused]] const auto& make_peer, const std::function<void()>& run,
             const auto& ours, const auto& is_right) {
  std::vector<Entrant> entrants;
#ifdef BENCHMARK_HAS_CUDA
  if (ast::worker_count(ast::Device::Cuda) > 0) {
    const auto peer = make_peer();
    entrants.push_back({peer.name, peer.run, [&is_right, peer] { return is_right(peer.result()); }});
  }
#endif
  const Method method = entrants.empty() ? Method{1, 1, 1} : Method{};
  entrants.push_back({"Asterism", run, [&] { return is_right(ours.to_vector()); }});
  race(name, target, entrants, method);
}

template <class T>
auto equal_to(const std::vector<T>& expected) {
  return [&expected](const std::vector<T>& result) { return result == expected; };
}

template <class T>
ast::Matrix<T> square_of(size_t side, const std::vector<T>& elements) {
  ast::Matrix<T> matrix(side, side);
  std::ranges::copy(elements, matrix.write().begin());
  return matrix;
}

void time_sorts(bool is_small) {
  const auto given = drawn<Word>(is_small ? 1 << 15 : 1 << 26, 1UL << 32);
  const ast::Vector<Word> input(given);
  ast::Vector<Word> keys(given.size());
  ast::Vector<Word> places(given.size());
  const auto sum_of = [](const std::vector<Word>& words) { return std::accumulate(words.begin(), words.end(), 0UL); };
  const auto sort = [&] {
    ast::copy(keys, input);
    ast::sort(keys);
  };
  against(
      "sort", 1.1, [&] { return sort_by_cub(given); }, sort, keys,
      [&](const std::vector<Word>& result) {
        return std::ranges::is_sorted(result) && sum_of(result) == sum_of(given);
      });

  const auto sort_pairs = [&] {
    ast::copy(keys, input);
    ast::iota(places);
    ast::sort_by_key(keys, places);
  };
  against(
      "sort of pairs", 1.1, [&] { return order_by_cub(given); }, sort_pairs, places,
      [&](const std::vector<Word>& result) {
        const auto with_key = [&](Word place) { return std::pair(given.at(place), place); };
        return std::ranges::adjacent_find(result, std::greater_equal{}, with_key) == result.end();
      });
}

// Each keeps half of its input.
void time_selections(bool is_small) {
  const auto numbers = drawn<float>(is_small ? 1 << 15 : 1 << 28, 100);
  constexpr float bound = 49;
  std::vector<float> kept;
  std::vector<size_t> places;
  std::vector<std::uint8_t> mask(numbers.size());
  for (size_t at = 0; at < numbers.size(); ++at) {
    if (numbers[at] <= bound) continue;
    kept.push_back(numbers[at]);
    places.push_back(at);
    mask[at] = 1;
  }
  const ast::Vector<float> own_numbers(numbers);
  ast::Vector<float> own_kept;
  against(
      "copy_if", 1.2, [&] { return select_by_cub(numbers, bound); },
      [&] { own_kept = ast::copy_if(own_numbers, is_above, bound); }, own_kept, equal_to(kept));
  const ast::Vector<std::uint8_t> own_mask(mask);
  ast::Vector<size_t> own_places;
  against(
      "where", 1.2, [&] { return places_by_cub(mask); }, [&] { own_places = ast::where(own_mask); }, own_places,
      equal_to(places));
}

void time_scan(bool is_small) {
  const auto words = drawn<Word>(is_small ? 1 << 15 : 1 << 28, 1UL << 32);
  std::vector<Word> expected(words.size());
  std::partial_sum(words.begin(), words.end(), expected.begin(), unlike_bits);
  const ast::Vector<Word> in(words);
  ast::Vector<Word> out(words.size());
  against(
      "scan, own operator", 1.2, [&] { return scan_by_cub(words); }, [&] { ast::Scan(unlike_bits)(out, in); }, out,
      equal_to(expected));
}

// The values are small whole numbers, so that their sums are exact in any order.
template <class T>
void time_sums(const char* name, double target, size_t count, size_t cells, const auto& make_peer) {
  const auto keys = drawn<int>(count, cells);
  const auto values = drawn<T>(count, 8);
  std::vector<T> expected(cells);
  for (size_t at = 0; at < count; ++at) expected[static_cast<size_t>(keys[at])] += values[at];
  const ast::Vector<int> own_keys(keys);
  const ast::Vector<T> own_values(values);
  ast::Vector<T> sums(cells);
  const auto sum = [&] {
    ast::fill(sums, 0);
    ast::ReduceByKey(std::plus<>{}).unordered().into(sums, own_keys, own_values);
  };
  against(name, target, [&] { return make_peer(cells, keys, values); }, sum, sums, equal_to(expected));
}

void time_deposits(bool is_small) {
  time_sums<double>("deposit", 1.15, is_small ? 1 << 15 : 1 << 24, is_small ? 1 << 11 : 1 << 20,
                    [](const auto&... inputs) { return deposit_by_atomics(inputs...); });
  time_sums<float>("1,000 keys", 1.5, is_small ? 1 << 15 : 50'000'000, 1000,
                   [](const auto&... inputs) { return sum_in_shared_memory(inputs...); });
}

void time_transpose(bool is_small) {
  const size_t side = is_small ? 100 : 8192;
  const auto elements = drawn<float>(side * side, 1000);
  std::vector<float> expected(elements.size());
  for (size_t at = 0; at < elements.size(); ++at) expected[at % side * side + at / side] = elements[at];
  const ast::Matrix<float> in = square_of(side, elements);
  ast::Matrix<float> out(side, side);
  against(
      "transpose", 1.2, [&] { return transpose_by_cublas(static_cast<int>(side), elements); },
      [&] { ast::transpose(out, in); }, out, equal_to(expected));
}

// A product is checked by what it does to a random vector, which is exact with such small whole numbers.
void time_product(bool is_small) {
  const size_t side = is_small ? 100 : 4096;
  const auto a = drawn<double>(side * side, 10);
  const auto b = drawn<double>(side * side, 11);
  const auto times = [side](const std::vector<double>& matrix, const std::vector<double>& vector) {
    std::vector<double> result(side);
    for (size_t at = 0; at < matrix.size(); ++at) result[at / side] += matrix[at] * vector[at % side];
    return result;
  };
  const auto probe = drawn<double>(side, 1000);
  const ast::Matrix<double> left = square_of(side, a);
  const ast::Matrix<double> right = square_of(side, b);
  ast::Matrix<double> out(side, side);
  against(
      "dgemm", 1.05, [&] { return multiply_by_cublas(static_cast<int>(side), a, b); },
      [&] { ast::blas::gemm(out, left, right); }, out,
      [&](const std::vector<double>& result) { return times(result, probe) == times(a, times(b, probe)); });
}

// `result_at` is given a reader of the cells around one, with the edges duplicated. The peer only copies the grid.
// Each does so ten times in a sample.
template <class T>
void time_stencil(const char* name, size_t rows, size_t cols, const auto& function, const auto& result_at) {
  const auto cells = drawn<T>(rows * cols, 256);
  std::vector<T> expected(cells.size());
  for (size_t row = 0; row < rows; ++row)
    for (size_t col = 0; col < cols; ++col)
      expected[row * cols + col] = result_at([&](size_t down, size_t right) {
        return cells[(std::clamp(row + down, size_t{1}, rows) - 1) * cols + std::clamp(col + right, size_t{1}, cols) -
                     1];
      });
  ast::Matrix<T> in(rows, cols);
  std::ranges::copy(cells, in.write().begin());
  ast::Matrix<T> out(rows, cols);
  constexpr int calls = 10;
  const auto run = [&] {
    for (int call = 0; call < calls; ++call) ast::MapOverlap(function).radius(1, 1)(out, in);
  };
  // Until it has a kernel for its shape.
  for (int round = 0; round < (ast::worker_count(ast::Device::Cuda) > 0 ? 300 : 0); ++round) {
    run();
    ast::wait();
  }
  against(name, 1.5, [&] { return copies_on_device(expected, calls); }, run, out, equal_to(expected));
}

void time_stencils(bool is_small) {
  const size_t side = is_small ? 104 : 16384;
  time_stencil<std::uint8_t>("3 x 3 box on bytes", side, side, box_mean, [](const auto& at) {
    int sum = 0;
    for (size_t cell = 0; cell < 9; ++cell) sum += at(cell / 3, cell % 3);
    return static_cast<std::uint8_t>(sum / 9);
  });
  const auto cross = [](const auto& at) { return at(1, 1) + at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2); };
  time_stencil<float>("5 points, odd rows", is_small ? 71 : 7071, is_small ? 71 : 7071, cross_sum, cross);
  time_stencil<float>("5 points, 1 column", is_small ? 5000 : 50'000'000, 1, cross_sum, cross);
  time_stencil<float>("5 points, 3 columns", is_small ? 1600 : 16'000'000, 3, cross_sum, cross);
}

} // namespace

Cases gpu_cases() {
  return {{"sort", time_sorts},       {"select", time_selections},   {"scan", time_scan},
          {"deposit", time_deposits}, {"transpose", time_transpose}, {"gemm", time_product},
          {"stencils", time_stencils}};
}

} // namespace benchmark::library
