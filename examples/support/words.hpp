// What the examples on text share.
#pragma once

#include <asterism/asterism.hpp>

#include <fstream>

namespace example {

// The bytes of UTF-8's other letters count as letters too.
ASTERISM_FUNCTION(bool, is_letter, (char byte), { return (uint8_t)byte >= 128 || (byte >= 'a' && byte <= 'z'); });
ASTERISM_FUNCTION(char, lower_case, (char byte), { return byte >= 'A' && byte <= 'Z' ? (char)(byte + 32) : byte; });

// Of the word that starts there, or 0 if none does.
ASTERISM_FUNCTION(size_t, word_length, (asterism::Vec<char> text, size_t at), {
  if (at > 0 && is_letter(text(at - 1))) return 0;
  size_t end = at;
  while (end < text.size && is_letter(text(end))) ++end;
  return end - at;
});

// UTF-8's no-break space, and U+2000 to U+203F: further spaces, dashes and quotes.
inline void blank_punctuation(std::string& text, std::size_t start) {
  for (const auto& [lead, bytes] : {std::pair("\xC2\xA0", 2UL), std::pair("\xE2\x80", 3UL)})
    for (std::size_t at = text.find(lead, start); at != std::string::npos; at = text.find(lead, at))
      text.replace(at, bytes, bytes, ' ');
}

// Adds the file's bytes and a newline.
inline void append_file(std::string& text, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::size_t start = text.size();
  for (std::array<char, 65536> block{}; file.read(block.data(), block.size()) || file.gcount() > 0;)
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  if (!file.eof()) throw std::runtime_error("cannot read " + path + ": " + std::generic_category().message(errno));
  if (text.find('\0', start) != std::string::npos)
    throw std::runtime_error(path + " is not plain text. Unpack a compressed file, and save UTF-16 as UTF-8");
  if (text.compare(start, 3, "\xEF\xBB\xBF") == 0) text.erase(start, 3);
  blank_punctuation(text, start);
  text += '\n';
}

} // namespace example
