// Reads a text file of numbers line by line, and names the file and the line in each error.
#pragma once

#include "src/files/file_buffer.hpp"

#include <asterism/detail/sparse_files.hpp>

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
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
  [[nodiscard]] std::uintmax_t most_bytes() const { return bytes_.most_bytes(); }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  // `what` names the word in errors.
  std::string_view word(const char* what);
  std::uint64_t count(const char* what);
  FileNumber number(const char* what) { return number_in(word(what), what); }
  [[nodiscard]] FileNumber number_in(std::string_view text, const char* what) const;
  void expect_end() const;

  [[noreturn]] void fail(const std::string& why) const { fail_at(line_, why); }
  [[noreturn]] void fail_at(std::size_t line, const std::string& why) const;

  // Each row costs memory, so a small file must not claim very many.
  void check_rows(std::size_t line, std::uint64_t rows, std::uint64_t entries, const char* what,
                  const char* advice = "") const;

private:
  bool read_line();
  void skip_blanks();

  std::string name_;
  FileBuffer bytes_;
  std::istream file_{&bytes_};
  std::vector<char> buffer_;
  std::string_view rest_;
  std::size_t line_ = 0;
};

// Nothing unless all of the word is one, in C's notation.
std::optional<double> plain_number(std::string_view word);

// For a message, cut short if it is long.
std::string quote(std::string_view word);

} // namespace asterism::detail
