#include "src/sparse/line_reader.hpp"

#include <asterism/detail/sparse_files.hpp>
#include <asterism/detail/sparse_pattern.hpp>

#include <cmath>

namespace asterism::detail {

FileExtents parse_edge_list(const std::filesystem::path& path, const TakeEntry& take) {
  LineReader reader(path);
  std::size_t vertices = 0;
  std::size_t line_of_largest = 0;
  std::size_t edges = 0;
  bool has_weights = false;
  const auto vertex = [&](const char* what) {
    const std::uint64_t number = reader.count(what);
    if (number >= largest_sparse_extent)
      reader.fail("vertex " + std::to_string(number) + " is past the limit of " +
                  std::to_string(largest_sparse_extent - 1));
    if (number >= vertices) {
      vertices = number + 1;
      line_of_largest = reader.line();
    }
    return static_cast<std::uint32_t>(number);
  };
  for (; reader.next_line('#'); ++edges) {
    const std::uint32_t from = vertex("the edge's source");
    const std::uint32_t to = vertex("the edge's target");
    if (edges == 0) has_weights = reader.has_word();
    if (reader.has_word() != has_weights)
      reader.fail(has_weights ? "this edge has no weight, but the first has one"
                              : "this edge has a third column, but the first has none");
    const FileNumber weight = has_weights ? reader.number("the weight") : FileNumber{1, 0, 1};
    if (std::isnan(weight.re)) reader.fail("the weight is NaN");
    reader.expect_end();
    take(from, to, weight);
  }
  if (edges == 0) reader.fail("the file has no edges");
  reader.check_rows(line_of_largest, vertices, edges, "vertices");
  return {vertices, vertices};
}

} // namespace asterism::detail
