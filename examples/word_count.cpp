// Counts words, with byte strings as keys.
#include "support/example.hpp"
#include "support/words.hpp"

#include <iostream>
#include <numeric>

namespace ast = asterism;

ASTERISM_CONSTANT(size_t, block_bytes, 256);

// Emits the words that start in one block of the text.
ASTERISM_FUNCTION(void, emit_words, (ast::Emitter<ast::Vec<char>, size_t> emit, size_t block, ast::Vec<char> text), {
  for (size_t at = block * block_bytes; at < min((block + 1) * block_bytes, text.size); ++at) {
    const size_t length = example::word_length(text, at);
    if (length > 0) emit(ast::substring(text, at, length), 1);
    at += length;
  }
});

const char* const example::usage = "[FILE]...\nPrints the commonest words of the files, or of a text that it makes.";

void example::run(const Arguments& arguments) {
  std::string all;
  for (const std::string& path : arguments) append_file(all, path);
  for (int line = 0; arguments.empty() && line < 100000; ++line) all += "The stars, the Moon and THE dark.\n";
  ast::Vector<char> text = ast::wrap(all);
  ast::Map(lower_case)(text, text);
  const auto result =
      ast::MapReduceByKey(emit_words, std::plus<>{})(ast::indices(text.size() / block_bytes + 1), ast::whole(text));

  const std::vector<std::string> words = result.keys.to_vector();
  const std::vector<std::size_t> counts = result.totals.to_vector();
  std::vector<std::size_t> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t word) { return counts[word]; });
  std::cout << ast::Reduce(std::plus<>{})(result.totals) << " words, " << words.size() << " different\n";
  for (const std::size_t word : std::span(order).first(std::min<std::size_t>(order.size(), 20)))
    std::cout << counts[word] << '\t' << words[word] << '\n';
  if (arguments.empty()) check("the commonest word's count", static_cast<double>(counts[order[0]]), 300000, 0);
}
