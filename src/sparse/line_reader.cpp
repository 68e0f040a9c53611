#include "src/sparse/line_reader.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace asterism::detail {
namespace {

constexpr std::size_t longest_line = 1 << 20;
constexpr std::uint64_t rows_of_any_file = 1 << 24;
constexpr std::uint64_t rows_for_an_entry = 64;

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

template <class Number>
std::errc parse(std::string_view word, Number& number) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

} // namespace

std::optional<double> plain_number(std::string_view word) {
  double number = 0;
  return parse(word, number) == std::errc() ? std::optional(number) : std::nullopt;
}

std::string quote(std::string_view word) {
  constexpr std::size_t most = 40;
  std::string text(word.substr(0, most));
  std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "\"" + text + (word.size() > most ? "...\"" : "\"");
}

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path.string()), bytes_(path), buffer_(longest_line + 1) {
  file_.exceptions(std::ios::badbit);
}

bool LineReader::read_line() {
  if (file_.eof()) return false;
  file_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
  if (file_.gcount() == 0) return false;
  rest_ = {buffer_.data(), static_cast<std::size_t>(file_.gcount()) - (file_.good() ? 1 : 0)};
  if (++line_ == 1 && rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  if (rest_.find('\0') != std::string_view::npos)
    fail("this is not plain text. Unpack any archive other than gzip, and save UTF-16 as UTF-8");
  while (!rest_.empty() && is_blank(rest_.back())) rest_.remove_suffix(1);
  if (rest_.find('\r') != std::string_view::npos) fail("lines must end in LF or CRLF, not in CR alone");
  if (file_.fail()) fail("the line is past the limit of " + std::to_string(longest_line) + " bytes");
  skip_blanks();
  return true;
}

bool LineReader::next_line(char comment) {
  while (read_line())
    if (!rest_.empty() && rest_.front() != comment) return true;
  return false;
}

void LineReader::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

std::string_view LineReader::word(const char* what) {
  if (rest_.empty()) fail(std::string("the line ends before ") + what);
  const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(found.size());
  skip_blanks();
  return found;
}

std::uint64_t LineReader::count(const char* what) {
  const std::string_view text = word(what);
  std::uint64_t found = 0;
  const std::errc error = parse(text, found);
  if (error == std::errc::result_out_of_range) fail(what + (" is too large: " + quote(text)));
  if (error != std::errc())
    fail(what + (" must be a whole number with no sign, between spaces or tabs, not " + quote(text)));
  return found;
}

FileNumber LineReader::number_in(std::string_view text, const char* what) const {
  double real = 0;
  if (parse(text, real) != std::errc()) {
    // It may have Fortran's exponent, or be too small for a double.
    std::string plain(text);
    std::ranges::replace_if(plain, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
    const std::errc error = parse(plain, real);
    if (error == std::errc::invalid_argument) fail(what + (" must be a number such as -1.5e3, not " + quote(text)));
    if (long double wide = 0; error != std::errc() && (parse(plain, wide) != std::errc() || std::abs(wide) > 1))
      fail(what + (" is out of range: " + quote(text)));
  }
  FileNumber found{real, 0, std::abs(real) < 0x1p64 ? static_cast<std::uint64_t>(std::abs(real)) : 0};
  // A double has rounded the largest integers.
  if (std::uint64_t digits = 0; std::abs(real) >= 0x1p53 && parse(text.substr(real < 0 ? 1 : 0), digits) == std::errc())
    found.whole = digits;
  return found;
}

void LineReader::expect_end() const {
  if (!rest_.empty()) fail("there is more on the line than belongs there: " + quote(rest_));
}

void LineReader::fail_at(std::size_t line, const std::string& why) const {
  throw Error(name_ + ":" + std::to_string(std::max<std::size_t>(line, 1)) + ": " + why);
}

void LineReader::check_rows(std::size_t line, std::uint64_t rows, std::uint64_t entries, const char* what,
                            const char* advice) const {
  if (rows > rows_of_any_file && (rows - rows_of_any_file - 1) / rows_for_an_entry >= entries)
    fail_at(line, std::to_string(rows) + " " + what + " are past the limit for a file, which is " +
                      std::to_string(rows_of_any_file) + " and " + std::to_string(rows_for_an_entry) +
                      " more for each entry" + advice);
}

} // namespace asterism::detail
