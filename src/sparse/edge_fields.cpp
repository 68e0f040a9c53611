#include "src/sparse/edge_fields.hpp"

#include <algorithm>

namespace asterism::detail {
namespace {

void drop_leading(std::string_view& text, std::string_view letters) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
}

// Of a Python dictionary, as NetworkX writes one for each edge, or of a JSON object. It takes an edge without a weight
// as one of 1.
std::string weight_among_attributes(std::string_view attributes) {
  constexpr std::string_view key = "'weight':";
  const std::size_t at = std::min(attributes.find(key), attributes.find(R"("weight":)"));
  if (at == std::string_view::npos) return "1";
  std::string_view value = attributes.substr(at + key.size());
  drop_leading(value, " ");
  // NumPy's numbers are written like np.float64(2.5).
  if (value.starts_with("np.")) value.remove_prefix(value.find('(') + 1);
  return std::string(value.substr(0, value.find_first_of(",})")));
}

} // namespace

bool EdgeFields::next_line() {
  while (reader_->next_line('#')) {
    const std::string_view line = reader_->rest();
    if (line.starts_with("%%MatrixMarket") || line.starts_with("%MatrixMarket"))
      reader_->fail("this is a Matrix Market file; see read_matrix_market");
    if (line.starts_with('%')) continue;
    if (separator_ == 0 && line.size() == 5 && line.starts_with("sep=")) {
      separator_ = line.back();
      continue;
    }
    if (separator_ == 0) separator_ = separator_in(line);
    split(line);
    if (!std::ranges::all_of(fields_, &std::string::empty)) return true;
  }
  return false;
}

char EdgeFields::separator_in(std::string_view line) const {
  std::string unquoted;
  bool is_quoted = false;
  for (const char letter : line) {
    const bool starts_a_field = unquoted.empty() || unquoted.back() == ' ' || unquoted.back() == '\t';
    if (letter == '"') is_quoted = !is_quoted;
    else if (!is_quoted && (letter == '{' || (letter == '#' && starts_a_field))) break;
    else if (!is_quoted) unquoted += letter;
  }
  // A column of text may have commas, which count for nothing if the edge has ended before them.
  const std::size_t first = unquoted.find_first_of(has_names_ ? ",;\t" : ",;\t ");
  if (first == std::string::npos) return blanks;
  if (has_names_) return unquoted[first] == ',' && unquoted.find('\t') != std::string::npos ? '\t' : unquoted[first];
  const std::size_t next = unquoted.find_first_not_of(" \t", first);
  if (next != std::string::npos && (unquoted[next] == ',' || unquoted[next] == ';')) return unquoted[next];
  // A header's words may have spaces.
  const std::size_t mark = unquoted.find_first_of(",;");
  const bool is_header = unquoted.find_first_of("0123456789") != 0;
  return is_header && mark != std::string::npos ? unquoted[mark] : blanks;
}

// Tabs may also be there to align columns. But a line with as many as a first line without gaps has an empty cell.
bool EdgeFields::lacks_third_cell(std::string_view line) {
  const auto tabs = std::ranges::count(line, '\t');
  const std::size_t gap = line.find("\t\t");
  if (!tabs_of_a_row_) tabs_of_a_row_ = gap == std::string_view::npos ? tabs : 0;
  return gap != std::string_view::npos && tabs == tabs_of_a_row_ && std::ranges::count(line.substr(0, gap), '\t') == 1;
}

void EdgeFields::split(std::string_view line) {
  const bool lacks_a_weight = separator_ == blanks && lacks_third_cell(line);
  take_field(line, fields_[0]);
  take_field(line, fields_[1]);
  drop_leading(line, " ");
  if (line.starts_with('{')) fields_[2] = weight_among_attributes(line);
  else if (line.starts_with('#') || lacks_a_weight) fields_[2].clear();
  else take_field(line, fields_[2]);
  // Spreadsheets separate by semicolons where the comma is the decimal sign.
  if (separator_ != ';') return;
  const auto may_be_thousands = [](std::string_view field) {
    const std::size_t point = field.find('.');
    return point <= 3 && field.size() == point + 4 && field.front() != '0' &&
           field.find_first_not_of("0123456789.") == std::string_view::npos;
  };
  has_decimal_comma_ |=
      fields_[2].find(',') != std::string::npos && fields_[2].find_first_not_of("0123456789,-") == std::string::npos;
  has_doubtful_point_ |= may_be_thousands(fields_[2]);
  if ((has_decimal_comma_ && has_doubtful_point_) ||
      (!has_names_ && (may_be_thousands(fields_[0]) || may_be_thousands(fields_[1]))))
    reader_->fail("a number's point may separate thousands. Save the numbers without such separators");
  std::ranges::replace(fields_[2], ',', '.');
}

void EdgeFields::take_field(std::string_view& line, std::string& field) const {
  const std::string_view padding = separator_ == '\t' ? " " : " \t";
  const std::string_view separators = separator_ == blanks ? padding : std::string_view(&separator_, 1);
  field.clear();
  drop_leading(line, padding);
  // A doubled quote stands for one.
  for (bool is_first = true; line.starts_with('"'); is_first = false) {
    const std::size_t closing = line.find('"', 1);
    if (closing == std::string_view::npos) reader_->fail("a quote is not closed on its line");
    field.append(is_first ? "" : "\"").append(line.substr(1, closing - 1));
    line.remove_prefix(closing + 1);
  }
  const std::string_view plain = line.substr(0, line.find_first_of(separators));
  field.append(plain.substr(0, plain.find_last_not_of(padding) + 1));
  line.remove_prefix(std::min(plain.size() + 1, line.size()));
  if (separator_ == blanks) drop_leading(line, padding);
}

} // namespace asterism::detail
