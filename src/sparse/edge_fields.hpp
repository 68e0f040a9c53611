// Splits the lines of an edge list into fields, as SNAP, KONECT, NetworkX and spreadsheets write them.
#pragma once

#include "src/sparse/line_reader.hpp"

namespace asterism::detail {

class EdgeFields {
public:
  // Names may have spaces in a file whose fields lie between tabs.
  EdgeFields(LineReader& reader, bool has_names) : reader_(&reader), has_names_(has_names) {}

  // Goes to the next line that has any. Returns false at the end.
  bool next_line();

  // Empty if the line has none there.
  [[nodiscard]] const std::string& source() const { return fields_[0]; }
  [[nodiscard]] const std::string& target() const { return fields_[1]; }
  [[nodiscard]] const std::string& weight() const { return fields_[2]; }

private:
  static constexpr char blanks = ' ';

  [[nodiscard]] char separator_in(std::string_view line) const;
  bool lacks_third_cell(std::string_view line);
  void split(std::string_view line);
  void take_field(std::string_view& line, std::string& field) const;

  LineReader* reader_;
  bool has_names_;
  char separator_ = 0; // until the first line has shown it
  bool has_decimal_comma_ = false;
  bool has_doubtful_point_ = false;
  std::array<std::string, 3> fields_;
  std::optional<std::ptrdiff_t> tabs_of_a_row_;
};

} // namespace asterism::detail
