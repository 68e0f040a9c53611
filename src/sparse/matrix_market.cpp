#include "src/files/replacing.hpp"
#include "src/sparse/line_reader.hpp"

#include <asterism/detail/sparse_files.hpp>
#include <asterism/detail/sparse_pattern.hpp>

#include <algorithm>
#include <charconv>

namespace asterism::detail {
namespace {

using std::to_string;

enum class Symmetry { General, Symmetric, Skew, Hermitian };

class Parser {
public:
  Parser(const std::filesystem::path& path, NumberField wanted, const TakeEntry& take) : reader_(path), take_(&take) {
    read_banner();
    if (is_complex_ && wanted != NumberField::Complex)
      reader_.fail("the matrix is complex, so read it as Complex or ComplexF");
    read_sizes();
    if (const std::uintmax_t bytes = reader_.most_bytes(); entries_ > bytes / 2)
      reader_.fail("the file is cut short: its " + to_string(bytes) + " bytes cannot hold " + to_string(entries_) +
                   " entries");
    reader_.check_rows(reader_.line(), extents_.rows, entries_, "rows");
  }

  FileExtents read_entries() {
    std::size_t col = 0;
    std::size_t row = first_row_of(col);
    for (std::uint64_t entry = 0; entry < entries_; ++entry) {
      if (!reader_.next_line('%'))
        reader_.fail("the file is cut short: it has " + to_string(entry) + " of " + to_string(entries_) + " entries");
      if (is_array_) {
        if (row == extents_.rows) row = first_row_of(++col);
        if (const FileNumber value = read_value(); value.re != 0 || value.im != 0) add(row, col, value);
        ++row;
      } else {
        row = read_index("the row", extents_.rows);
        col = read_index("the column", extents_.cols);
        add(row, col, read_value());
      }
    }
    if (reader_.next_line('%')) reader_.fail("there are more entries than the " + to_string(entries_) + " announced");
    return extents_;
  }

private:
  std::size_t read_choice(const char* what, std::initializer_list<std::string_view> choices) {
    const std::string_view given = reader_.word(what);
    const auto lower = [](char letter) { return std::tolower(letter, std::locale::classic()); };
    const auto* const found = std::ranges::find_if(
        choices, [&](std::string_view choice) { return std::ranges::equal(given, choice, {}, lower, lower); });
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
    std::string list;
    for (const std::string_view choice : choices) list += (list.empty() ? "" : " or ") + std::string(choice);
    reader_.fail(what + (" must be " + list + ", not " + quote(given)));
  }

  void read_banner() {
    if (!reader_.next_line('\0')) reader_.fail("the file is empty");
    read_choice("the first word", {"%%MatrixMarket", "%MatrixMarket"});
    read_choice("the object", {"matrix"});
    is_array_ = read_choice("the format", {"coordinate", "array"}) == 1;
    const std::size_t field =
        read_choice("the field", {"pattern", "complex", "real", "double", "integer", "unsigned-integer"});
    is_pattern_ = field == 0;
    is_complex_ = field == 1;
    symmetry_ =
        static_cast<Symmetry>(read_choice("the symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (is_array_ && is_pattern_) reader_.fail("an array cannot be a pattern");
  }

  void read_sizes() {
    if (!reader_.next_line('%')) reader_.fail("the file is cut short: it has no line of sizes");
    const std::size_t rows = reader_.count("the number of rows");
    const std::size_t cols = reader_.count("the number of columns");
    const std::string shape = to_string(rows) + " x " + to_string(cols);
    if (std::max(rows, cols) > largest_sparse_extent)
      reader_.fail(shape + " is past the limit of " + to_string(largest_sparse_extent) + " rows or columns");
    if (symmetry_ != Symmetry::General && rows != cols) reader_.fail("a matrix of " + shape + " can have no symmetry");
    extents_ = {rows, cols};
    if (!is_array_) entries_ = reader_.count("the number of entries");
    else if (symmetry_ == Symmetry::General) entries_ = rows * cols;
    else entries_ = rows * (rows + 1) / 2 - (symmetry_ == Symmetry::Skew ? rows : 0);
    reader_.expect_end();
  }

  // An array goes down each column, and with symmetry has only the lower triangle.
  [[nodiscard]] std::size_t first_row_of(std::size_t col) const {
    return symmetry_ == Symmetry::General ? 0 : col + (symmetry_ == Symmetry::Skew ? 1 : 0);
  }

  std::size_t read_index(const char* what, std::size_t extent) {
    const std::uint64_t index = reader_.count(what);
    if (index == 0 || index > extent)
      reader_.fail(what + (" is " + to_string(index) + ", but must be from 1 to " + to_string(extent)));
    return index - 1;
  }

  FileNumber read_value() {
    FileNumber value = is_pattern_ ? FileNumber{1, 0, 1} : reader_.number("the value");
    if (is_complex_) value.im = reader_.number("the imaginary part").re;
    reader_.expect_end();
    return value;
  }

  void add(std::size_t row, std::size_t col, FileNumber value) {
    const auto take = [&](std::size_t i, std::size_t j) {
      if (!(*take_)(static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(j), value))
        reader_.fail("the value does not fit the matrix's type of element");
    };
    take(row, col);
    if (symmetry_ == Symmetry::Skew && row == col && (value.re != 0 || value.im != 0))
      reader_.fail("a skew-symmetric matrix has only zeros on its diagonal");
    if (symmetry_ == Symmetry::General || row == col) return;
    if (symmetry_ == Symmetry::Skew) value.re = -value.re;
    if (symmetry_ != Symmetry::Symmetric) value.im = -value.im;
    take(col, row);
  }

  LineReader reader_;
  const TakeEntry* take_;
  bool is_array_ = false, is_pattern_ = false, is_complex_ = false;
  Symmetry symmetry_ = Symmetry::General;
  FileExtents extents_{};
  std::uint64_t entries_ = 0;
};

// Whatever the locale.
template <class Number>
void print(std::ostream& file, Number number, char after) {
  std::array<char, 32> text{};
  char* const end = std::to_chars(text.data(), text.data() + text.size() - 1, number).ptr;
  *end = after;
  file.write(text.data(), end + 1 - text.data());
}

void print_value(std::ostream& file, NumberField field, const FileNumber& value) {
  if (field == NumberField::Integer) print(value.re < 0 ? file << '-' : file, value.whole, '\n');
  else print(file, value.re, field == NumberField::Real ? '\n' : ' ');
  if (field == NumberField::Complex) print(file, value.im, '\n');
}

void print_file(std::ostream& file, NumberField field, std::size_t cols, std::span<const std::size_t> offsets,
                std::span<const std::uint32_t> columns, const std::function<FileNumber(std::size_t)>& value_of) {
  file << "%%MatrixMarket matrix coordinate "
       << std::array{"integer", "real", "complex"}.at(static_cast<std::size_t>(field)) << " general\n";
  print(file, offsets.size() - 1, ' ');
  print(file, cols, ' ');
  print(file, columns.size(), '\n');
  for (std::size_t row = 1; row < offsets.size() && file; ++row) {
    for (std::size_t entry = offsets[row - 1]; entry < offsets[row]; ++entry) {
      print(file, row, ' ');
      print(file, std::size_t{columns[entry]} + 1, ' ');
      print_value(file, field, value_of(entry));
    }
  }
}

} // namespace

FileExtents parse_matrix_market(const std::filesystem::path& path, NumberField wanted, const TakeEntry& take) {
  return Parser(path, wanted, take).read_entries();
}

void print_matrix_market(const std::filesystem::path& path, NumberField field, std::size_t cols,
                         std::span<const std::size_t> offsets, std::span<const std::uint32_t> columns,
                         const std::function<FileNumber(std::size_t)>& value_of) {
  replace_file("write_matrix_market()", path, Writing::InPlace,
               [&](std::ostream& file) { print_file(file, field, cols, offsets, columns, value_of); });
}

} // namespace asterism::detail
