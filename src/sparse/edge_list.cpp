#include "src/sparse/edge_fields.hpp"

#include <asterism/detail/sparse_files.hpp>
#include <asterism/detail/sparse_pattern.hpp>

#include <cmath>
#include <regex>
#include <unordered_map>

namespace asterism::detail {
namespace {

using VertexOf = std::function<std::uint32_t(const std::string& field, const char* what)>;

// As the usual programs head those columns.
bool are_titles_of_ends(const std::string& first, const std::string& second) {
  static const std::regex titles("source;target|from;to|src;dst|node_?1;node_?2", std::regex::icase);
  constexpr std::size_t longest = 16;
  return first.size() + second.size() < longest && std::regex_match(first + ";" + second, titles);
}

bool is_a_header(LineReader& reader, const EdgeFields& fields, bool has_names) {
  if (are_titles_of_ends(fields.target(), fields.weight()))
    reader.fail("the header has a column before the edge's source, which must come first");
  const auto is_a_word = [](const std::string& field) {
    return !field.empty() && field.find_first_of("0123456789+-.") != 0;
  };
  return are_titles_of_ends(fields.source(), fields.target()) ||
         (!has_names && is_a_word(fields.source()) && is_a_word(fields.target()));
}

// Returns the number of edges.
std::size_t parse_edges(LineReader& reader, const EdgeListOptions& options, bool has_names, const VertexOf& vertex_of,
                        const TakeEntry& take) {
  EdgeFields fields(reader, has_names);
  bool has_line = fields.next_line();
  if (has_line && (is_a_header(reader, fields, has_names) || options.header)) has_line = fields.next_line();
  const bool has_weights = options.weights && !fields.weight().empty();
  std::size_t edges = 0;
  for (; has_line; has_line = fields.next_line(), ++edges) {
    if (fields.source().empty() || fields.target().empty())
      reader.fail(edges == 0 ? "an edge needs a source and a target. Start a title or a note with #"
                             : "an edge needs a source and a target, separated as on the first line");
    const std::uint32_t from = vertex_of(fields.source(), "the edge's source");
    const std::uint32_t to = vertex_of(fields.target(), "the edge's target");
    if (options.weights && fields.weight().empty() == has_weights)
      reader.fail(has_weights ? "this edge has no weight, but the first has one"
                              : "this edge has a third column, but the first has none");
    const FileNumber weight =
        has_weights
            ? reader.number_in(fields.weight(), "the third column, unless .weights is false or .header is true,")
            : FileNumber{1, 0, 1};
    if (std::isnan(weight.re)) reader.fail("the weight is NaN");
    take(from, to, weight);
  }
  if (edges == 0) reader.fail("the file has no edges");
  return edges;
}

} // namespace

FileExtents parse_edge_list(const std::filesystem::path& path, const EdgeListOptions& options, const TakeEntry& take) {
  LineReader reader(path);
  std::size_t vertices = 0;
  std::size_t line_of_largest = 0;
  const auto vertex_of = [&](const std::string& field, const char* what) {
    const std::optional<double> number = plain_number(field);
    if (!number || !(*number >= 0) || *number != std::floor(*number))
      reader.fail(what + (" must be a whole number with no sign, not " + quote(field)) +
                  ". read_named_edge_list takes any names");
    if (*number >= static_cast<double>(largest_sparse_extent))
      reader.fail("vertex " + quote(field) + " is past the limit of " + std::to_string(largest_sparse_extent - 1) +
                  ". read_named_edge_list takes any numbers");
    const auto vertex = static_cast<std::uint32_t>(*number);
    if (vertex >= vertices) {
      vertices = std::size_t{vertex} + 1;
      line_of_largest = reader.line();
    }
    return vertex;
  };
  const std::size_t edges = parse_edges(reader, options, false, vertex_of, take);
  reader.check_rows(line_of_largest, vertices, edges, "vertices", ". read_named_edge_list leaves out unused numbers");
  return {vertices, vertices};
}

std::vector<std::string> parse_named_edge_list(const std::filesystem::path& path, const EdgeListOptions& options,
                                               const TakeEntry& take) {
  LineReader reader(path);
  std::unordered_map<std::string, std::uint32_t> numbers;
  const auto vertex_of = [&](const std::string& name, const char* /*what*/) {
    const std::uint32_t vertex = numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size())).first->second;
    if (numbers.size() > largest_sparse_extent)
      reader.fail("the vertices are past the limit of " + std::to_string(largest_sparse_extent));
    return vertex;
  };
  parse_edges(reader, options, true, vertex_of, take);
  std::vector<std::string> names(numbers.size());
  for (const auto& [name, vertex] : numbers) names[vertex] = name;
  return names;
}

} // namespace asterism::detail
