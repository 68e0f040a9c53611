// A device folds by many scattered integer keys with no table: it sorts the pairs, and folds each run of equal keys.
#pragma once

#include <asterism/detail/key_numbering.hpp>
#include <asterism/detail/places.hpp>
#include <asterism/detail/sorting.hpp>

namespace asterism::detail {

// Keys as unsigned numbers in the same order, and the least of their hashes by each of four functions.
ASTERISM_STRUCT(KeySummary, {
  uint64_t least, greatest;
  uint32_t hashes[4];
});

ASTERISM_DETAIL_GENERIC((class K), KeySummary, summary_of_key, (K key, uint64_t sign), {
  const uint32_t hash = (uint32_t)(stirred((uint64_t)key + 0x5851F42D4C957F2DUL) >> 16);
  const KeySummary summary = {(uint64_t)key ^ sign,
                              (uint64_t)key ^ sign,
                              {hash * 0x2C1B3C6DU, hash * 0x297A2D39U, hash * 0x7FEB352DU, hash * 0x846CA68BU}};
  return summary;
});

ASTERISM_FUNCTION(KeySummary, joined_summaries, (KeySummary a, KeySummary b), {
  const KeySummary summary = {min(a.least, b.least),
                              max(a.greatest, b.greatest),
                              {min(a.hashes[0], b.hashes[0]), min(a.hashes[1], b.hashes[1]),
                               min(a.hashes[2], b.hashes[2]), min(a.hashes[3], b.hashes[3])}};
  return summary;
});

// The least of n hashes is about one nth of their range. This is seldom out by more than a factor of three.
inline std::size_t guessed_keys(const KeySummary& summary) {
  std::size_t sum = 1;
  for (const std::uint32_t hash : summary.hashes) sum += hash;
  return (std::size(summary.hashes) << 32) / sum;
}

ASTERISM_DETAIL_GENERIC((class Word), bool, has_new_key, (size_t at, Vec<Word> keys),
                        { return (keys(at - (at > 0 ? 1 : 0)) != keys(at)) | (at == 0); });

// A long run is folded in blocks of so many.
ASTERISM_CONSTANT(size_t, run_block, 1024);

ASTERISM_DETAIL_GENERIC((class Word, class T, class Op, class V), size_t, fold_block_of_run,
                        (size_t block, Vec<Word> keys, Vec<T> values, Op op, Shared<V> blocks), {
                          const size_t first = block * run_block;
                          V total = (V)values(first);
                          if (keys(first) == keys(first + run_block - 1))
                            for (size_t at = first + 1; at < first + run_block; ++at) total = op(total, (V)values(at));
                          blocks.data[block] = total;
                          return 0;
                        });

ASTERISM_DETAIL_GENERIC((class T, class V, class Op), size_t, fold_run,
                        (size_t run, Vec<size_t> starts, Vec<T> values, Vec<V> blocks, Op op, Shared<T> totals), {
                          const size_t end = run + 1 < starts.size ? starts(run + 1) : values.size;
                          V total = (V)values(starts(run));
                          for (size_t at = starts(run) + 1; at < end;) {
                            const bool is_block = at % run_block == 0 && at + run_block <= end;
                            if (is_block) total = op(total, blocks(at / run_block));
                            else total = op(total, (V)values(at));
                            at += is_block ? run_block : 1;
                          }
                          totals.data[run] = (T)total;
                          return 0;
                        });

inline namespace ASTERISM_COMPILER_NAMESPACE {

// The rising keys, which lie up to `span` above `least`, and their totals. Those are worked out as V.
template <class T, class V, class Keys, class Values, class Op, class K = ValueOf<Keys>>
std::pair<Vector<K>, Vector<T>> sorted_totals(const Steps& steps, const Keys& keys, const Values& values, const Op& op,
                                              std::uint64_t least, std::uint64_t span) {
  using Word = std::conditional_t<sizeof(K) <= 4, std::uint32_t, std::uint64_t>;
  const Shape shape = shape_of_inputs(keys);
  Vector<Word> distances = steps.copy_of(lazy(std::minus<>{}, keys, static_cast<Word>(least)));
  Vector<T> sorted = steps.copy_as<T, rank_of_inputs<Keys>>(shape, values);
  sort_pairs(steps, flat(distances), 0, static_cast<std::size_t>(std::bit_width(span)), flat(sorted));

  const auto join = closure<V(V, V)>(op);
  Vector<V> blocks(shape.size() / run_block, all_zero<V>());
  if (!blocks.empty())
    steps.for_each(fold_block_of_run, indices(blocks.size()), whole(distances), whole(sorted), join,
                   overwritten(blocks));
  const auto starts = places_where(steps, shape.size(), has_new_key, whole(distances));
  Vector<T> totals(starts.size(), all_zero<T>());
  steps.for_each(fold_run, indices(starts.size()), whole(starts), whole(sorted), whole(blocks), join,
                 overwritten(totals));
  return {steps.made<K>(starts.size(), std::plus<Word>{}, lazy(element_at, starts, whole(distances)),
                        static_cast<Word>(least)),
          std::move(totals)};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
