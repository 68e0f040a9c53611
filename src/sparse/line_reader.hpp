// Reads a text file of numbers line by line, and names the file and the line in each error.
#pragma once

#include <asterism/detail/sparse_files.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace asterism::detail {

class LineReader {
public:
  explicit LineReader(const std::filesystem::path& path);

  // Goes to the next line that is not blank and does not start with `comment`. Returns false at the end.
  bool next_line(char comment);
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] bool has_word() const { return !rest_.empty(); }
  // `what` names the word in errors.
  std::string_view word(const char* what);
  std::uint64_t count(const char* what);
  FileNumber number(const char* what);
  void expect_end() const;

  [[noreturn]] void fail(const std::string& why) const { fail_at(line_, why); }
  [[noreturn]] void fail_at(std::size_t line, const std::string& why) const;

  // Each row costs memory, so a small file must not claim very many.
  void check_rows(std::size_t line, std::uint64_t rows, std::uint64_t entries, const char* what) const;

private:
  bool read_line();
  void skip_blanks();

  std::string name_;
  std::ifstream file_;
  std::vector<char> buffer_;
  std::string_view rest_;
  std::size_t line_ = 0;
};

// For a message, cut short if it is long.
std::string quote(std::string_view word);

} // namespace asterism::detail
