// For each word, the files that have it. One fold by key finds the words, and a second their pairs with files.
#include "support/example.hpp"
#include "support/words.hpp"

#include <iostream>

namespace ast = asterism;

ASTERISM_STRUCT(Posting, { size_t word, file; });

[[maybe_unused]] static bool operator<(const Posting& a, const Posting& b) {
  return std::tie(a.word, a.file) < std::tie(b.word, b.file);
}

// A word is known by the place where it first occurs.
ASTERISM_FUNCTION(void, emit_place, (ast::Emitter<ast::Vec<char>, size_t> emit, size_t at, ast::Vec<char> text), {
  const size_t length = example::word_length(text, at);
  if (length > 0) emit(ast::substring(text, at, length), at);
});

// Whether the word at one place sorts before that at another.
ASTERISM_FUNCTION(bool, comes_before, (ast::Vec<char> text, size_t a, size_t b), {
  for (; example::is_letter(text(b)); ++a, ++b)
    if (text(a) != text(b)) return !example::is_letter(text(a)) || (uint8_t)text(a) < (uint8_t)text(b);
  return false;
});

ASTERISM_FUNCTION(void, emit_posting,
                  (ast::Emitter<Posting, size_t> emit, size_t at, ast::Vec<char> text, ast::Vec<size_t> words,
                   ast::Vec<size_t> file_ends),
                  {
                    if (example::word_length(text, at) == 0) return;
                    Posting posting = {0, 0};
                    for (size_t step = words.size; step > 0; step /= 2)
                      while (posting.word + step < words.size && !comes_before(text, at, words(posting.word + step)))
                        posting.word += step;
                    for (size_t step = file_ends.size; step > 0; step /= 2)
                      while (posting.file + step < file_ends.size && file_ends(posting.file + step - 1) <= at)
                        posting.file += step;
                    emit(posting, 1);
                  });

const char* const example::usage =
    "[FILE]...\nLists each word with its count in each file, or in three lines of its own.";

void example::run(const Arguments& arguments) {
  const Arguments names =
      arguments.empty() ? Arguments{"red giant", "red dwarf, white dwarf", "white noise"} : arguments;
  std::string all;
  std::vector<std::size_t> ends;
  for (const std::string& name : names) {
    if (arguments.empty()) all += name + '\n';
    else append_file(all, name);
    ends.push_back(all.size());
  }
  ast::Vector<char> text = ast::wrap(all);
  ast::Map(lower_case)(text, text);
  const ast::Vector file_ends(ends);
  const auto places = ast::indices(text.size());
  const auto words = ast::MapReduceByKey(emit_place, ast::minimum)(places, ast::whole(text));
  const auto index = ast::MapReduceByKey(emit_posting, std::plus<>{})(places, ast::whole(text),
                                                                      ast::whole(words.totals), ast::whole(file_ends));

  const std::vector<std::string> spellings = words.keys.to_vector();
  const std::vector<std::size_t> counts = index.totals.to_vector();
  for (std::size_t line = 0; const Posting& posting : index.keys.read())
    std::cout << spellings[posting.word] << '\t' << counts[line++] << '\t' << names[posting.file] << '\n';
  if (arguments.empty()) check("the pairs of a word and a line", static_cast<double>(counts.size()), 7, 0);
}
