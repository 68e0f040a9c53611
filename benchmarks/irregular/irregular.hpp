// Sparse matrices, folds by key and graphs: the inputs, and each contender's way with them.
#pragma once

#include "../timing.hpp"

#include <cstdint>
#include <memory>

namespace benchmark {

// A square matrix whose entries are 1. Some may be repeated.
struct Coordinates {
  int size;
  std::vector<int> rows, cols;
};

struct Csr {
  int size;
  std::vector<int> offsets, columns;
  std::vector<double> values;
};

struct KeyedValues {
  std::vector<int> keys;
  std::vector<float> values;
};

struct Text {
  std::string bytes;         // lower-case words between spaces
  std::vector<float> counts; // in the order of the words
};

// The inputs, made on all cores from fixed seeds.
Coordinates band(int log2_size);
Coordinates power_law(int log2_size);
KeyedValues keyed_values(std::size_t count, int keys, bool are_spread);
Text zipf_text(std::size_t bytes);

// The vector that every product is with.
inline double factor_at(std::size_t index) { return static_cast<double>(index % 7 + 1); }

// A contender whose call leaves its result where `fetch` can get it.
template <class Fetch>
Contender fetching(std::string name, std::function<void()> start, std::function<void()> finish, Fetch fetch) {
  return {std::move(name), std::move(start), std::move(finish), [fetch](const Check& check) {
            std::vector<float> result;
            for (const auto value : fetch()) result.push_back(static_cast<float>(value));
            return check(result);
          }};
}

// Ours, with the arrays that it has built for the peers.
struct Built {
  Contender contender;
  Csr csr;
};

Built asterism_spmv(const Coordinates& entries);
Contender eigen_spmv(const Csr& matrix);
std::vector<Contender> cusparse_spmv(const Csr& matrix, int products);

// Each starts from the same form, and makes 100 products: the dense form, the sparse one and the adaptive matrix.
std::vector<Contender> asterism_forms(std::size_t side, std::size_t of_a_thousand, bool starts_dense);
bool is_product_of_forms(std::size_t side, std::size_t of_a_thousand, std::span<const float> result);

// These give the totals, in the order of their keys.
Contender asterism_sum_by_key(const KeyedValues& pairs);
Contender thrust_sum_by_key(const KeyedValues& pairs);
Contender asterism_word_count(std::string& text);
Contender tbb_word_count(const std::string& text);

inline constexpr int rank_steps = 16;

struct GraphWork {
  Contender bfs, pagerank;
  Csr out_edges, in_edges;
};

GraphWork asterism_graph_work(const Coordinates& edges);
Contender openmp_bfs(const Csr& out_edges, const Csr& in_edges);
std::vector<float> plain_ranks(const Csr& out_edges, const Csr& in_edges);

} // namespace benchmark
