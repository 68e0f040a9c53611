#include "irregular.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace benchmark {
namespace {

using std::size_t;

std::uint64_t scrambled(std::uint64_t number) {
  for (int round = 0; round < 3; ++round) number = (number ^ number >> 31) * 0x9E3779B97F4A7C15 + 1;
  return number ^ number >> 32;
}

template <class Place>
Coordinates tabulated(int size, size_t count, const Place& place_of) {
  Coordinates made{size, std::vector<int>(count), std::vector<int>(count)};
#pragma omp parallel for
  for (size_t at = 0; at < count; ++at) std::tie(made.rows[at], made.cols[at]) = place_of(at);
  return made;
}

// From 2 letters for the commonest to 12.
std::string word_of_rank(size_t rank) {
  std::string word(std::bit_width(rank) / 3 + 2 + scrambled(rank) % (rank < 100 ? 2 : 5), ' ');
  std::uint64_t digits = scrambled(rank + 1);
  for (char& letter : word) letter = static_cast<char>('a' + std::exchange(digits, digits / 26) % 26);
  return word;
}

} // namespace

// 25 diagonals, which wrap around.
Coordinates band(int log2_size) {
  const int size = 1 << log2_size;
  return tabulated(size, size_t{25} << log2_size, [size](size_t at) {
    const auto row = static_cast<int>(at / 25);
    return std::pair(row, (row + size + static_cast<int>(at % 25) - 12) % size);
  });
}

// R-MAT, with 28 entries a row and nearly the probabilities of Graph 500: 0.57, 0.19, 0.19 and 0.05.
Coordinates power_law(int log2_size) {
  return tabulated(1 << log2_size, size_t{28} << log2_size, [log2_size](size_t at) {
    std::pair place(0, 0);
    std::uint64_t bits = 0;
    for (int level = 0; level < log2_size; ++level, bits >>= 8) {
      if (level % 8 == 0) bits = scrambled(32 * at + static_cast<size_t>(level));
      const auto draw = static_cast<int>(bits & 255);
      const auto from = [draw](int least) { return draw >= least ? 1 : 0; };
      place = {2 * place.first + from(194), 2 * place.second + from(146) - from(194) + from(243)};
    }
    return place;
  });
}

KeyedValues keyed_values(size_t count, int keys, bool are_spread) {
  KeyedValues made{std::vector<int>(count), std::vector<float>(count)};
#pragma omp parallel for
  for (size_t at = 0; at < count; ++at) {
    const std::uint64_t key = scrambled(at) % static_cast<std::uint64_t>(keys);
    made.keys[at] = static_cast<int>(are_spread ? key * (0x7FFFFFFF / static_cast<std::uint64_t>(keys)) : key);
    made.values[at] = static_cast<float>(1 + at % 3);
  }
  return made;
}

// The word of rank r has a share of about 1 / r, among 200,000.
Text zipf_text(size_t bytes) {
  constexpr size_t vocabulary = 200000;
  constexpr size_t part = 1 << 16;
  std::vector<std::string> words;
  words.reserve(vocabulary);
  for (size_t rank = 0; rank < vocabulary; ++rank) words.push_back(word_of_rank(rank));
  Text text{std::string(bytes / part * part, ' '), {}};
  std::vector<size_t> counts(vocabulary);
#pragma omp parallel
  {
    std::vector<size_t> own(vocabulary);
#pragma omp for
    for (size_t first = 0; first < text.bytes.size(); first += part) {
      for (size_t at = first; at + 16 < first + part;) {
        const auto fraction = static_cast<float>(scrambled(at) >> 40) * 0x1p-24f;
        const size_t rank = std::min(static_cast<size_t>(std::exp2(fraction * 17.6f)), vocabulary - 1);
        at += words[rank].copy(&text.bytes[at], 16) + 1;
        ++own[rank];
      }
    }
#pragma omp critical
    std::ranges::transform(counts, own, counts.begin(), std::plus{});
  }
  std::map<std::string, size_t> by_word;
  for (size_t rank = 0; rank < vocabulary; ++rank)
    if (counts[rank] > 0) by_word[words[rank]] += counts[rank];
  for (const auto& entry : by_word) text.counts.push_back(static_cast<float>(entry.second));
  return text;
}

std::vector<float> plain_ranks(const Csr& out_edges, const Csr& in_edges) {
  const auto size = static_cast<size_t>(out_edges.size);
  const double even = 1.0 / out_edges.size;
  std::vector<double> ranks(size, even);
  std::vector<double> shares(size);
  for (int step = 0; step < rank_steps; ++step) {
    double of_sinks = 0;
    for (size_t id = 0; id < size; ++id) {
      const int degree = out_edges.offsets[id + 1] - out_edges.offsets[id];
      if (degree == 0) of_sinks += ranks[id];
      else shares[id] = ranks[id] / degree;
    }
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t id = 0; id < size; ++id) {
      double sum = of_sinks * even;
      for (int edge = in_edges.offsets[id]; edge < in_edges.offsets[id + 1]; ++edge)
        sum += shares[static_cast<size_t>(in_edges.columns[static_cast<size_t>(edge)])];
      ranks[id] = 0.15 * even + 0.85 * sum;
    }
  }
  return {ranks.begin(), ranks.end()};
}

} // namespace benchmark
