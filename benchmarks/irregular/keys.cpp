// Our folds by key.
#include "irregular.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

namespace benchmark {
namespace {

ASTERISM_CONSTANT(size_t, block_bytes, 1024);

ASTERISM_FUNCTION(void, emit_words, (ast::Emitter<ast::Vec<char>, size_t> emit, size_t block, ast::Vec<char> text), {
  const size_t end = min((block + 1) * block_bytes, text.size);
  size_t at = block * block_bytes;
  while (at > 0 && at < end && text(at - 1) != ' ') ++at;
  for (; at < end; ++at) {
    const size_t first = at;
    while (at < text.size && text(at) != ' ') ++at;
    if (at > first) emit(ast::substring(text, first, at - first), 1);
  }
});

} // namespace

Contender asterism_sum_by_key(const KeyedValues& pairs) {
  const auto keys = std::make_shared<ast::Vector<int>>(pairs.keys);
  const auto values = std::make_shared<ast::Vector<float>>(pairs.values);
  const auto totals = std::make_shared<ast::Vector<float>>();
  return fetching(
      "Asterism", [=] { *totals = ast::ReduceByKey(std::plus<>{})(*keys, *values).totals; }, ast::wait,
      [=] { return totals->to_vector(); });
}

Contender asterism_word_count(std::string& text) {
  const auto bytes = std::make_shared<ast::Vector<char>>(ast::wrap(text));
  const auto totals = std::make_shared<ast::Vector<std::size_t>>();
  const auto count = [=] {
    *totals = ast::MapReduceByKey(emit_words, std::plus<>{})(ast::indices(bytes->size() / block_bytes + 1),
                                                             ast::whole(*bytes))
                  .totals;
  };
  return fetching("Asterism", count, ast::wait, [=] { return totals->to_vector(); });
}

} // namespace benchmark
