#include "src/sparse/edge_fields.hpp"

#include <asterism/detail/sparse_files.hpp>
#include <asterism/detail/sparse_pattern.hpp>

#include <algorithm>
#include <cmath>
#include <regex>
#include <unordered_map>

namespace asterism::detail {
namespace {

using VertexOf = std::function<std::uint32_t(const std::string& field, const char* what)>;

bool is_a_word(const std::string& field) { return !field.empty() && field.find_first_of("0123456789+-.") != 0; }

bool pair_matches(const std::regex& titles, const std::string& first, const std::string& second) {
  constexpr std::size_t longest = 64;
  return first.size() + second.size() < longest && std::regex_match(first + ";" + second, titles);
}

// As the usual programs head those columns.
bool are_titles_of_ends(const std::string& first, const std::string& second) {
  static const std::regex titles(
      R"((?:source|from|src|origin)((?:[ _-]?(?:node|vertex|id|name))*);(?:target|to|dst|dest|destination)\1)",
      std::regex::icase);
  return pair_matches(titles, first, second);
}

// These could also be the names of vertices.
bool are_numbered_titles(const std::string& first, const std::string& second) {
  static const std::regex titles(R"(((?:node|vertex|id|user|gene|protein)_?)1;\1[2])", std::regex::icase);
  return pair_matches(titles, first, second);
}

bool is_a_header(LineReader& reader, const EdgeFields& fields, bool has_names) {
  if (are_titles_of_ends(fields.target(), fields.weight()) || are_numbered_titles(fields.target(), fields.weight()))
    reader.fail("the header has a column before the edge's source, which must come first");
  if (!has_names) return is_a_word(fields.source()) && is_a_word(fields.target());
  if (plain_number(fields.weight())) return false;
  return are_titles_of_ends(fields.source(), fields.target()) ||
         (!fields.weight().empty() && are_numbered_titles(fields.source(), fields.target()));
}

// Whether the first two names are unlike all the others, so that they must be the titles of the columns.
bool start_with_titles(std::span<const std::string> names) {
  if (names.size() <= 2 || !is_a_word(names[0]) || !is_a_word(names[1])) return false;
  const auto others = names.subspan(2);
  if (!are_numbered_titles(names[0], names[1]))
    return std::ranges::all_of(others, [](const std::string& name) { return plain_number(name).has_value(); });
  const std::string_view stem = std::string_view(names[0]).substr(0, names[0].size() - 1);
  return std::ranges::none_of(others, [&](const std::string& name) {
    return name.starts_with(stem) && plain_number(std::string_view(name).substr(stem.size()));
  });
}

struct ParsedEdges {
  std::size_t count;
  bool first_may_be_a_header;
};

ParsedEdges parse_edges(LineReader& reader, const EdgeListOptions& options, bool has_names, const VertexOf& vertex_of,
                        const TakeEntry& take) {
  EdgeFields fields(reader, has_names);
  bool has_line = fields.next_line();
  const bool has_header = has_line && (is_a_header(reader, fields, has_names) || options.header);
  if (has_header) has_line = fields.next_line();
  const bool first_may_be_a_header = !has_header && !plain_number(fields.weight());
  const bool has_weights = options.weights && !fields.weight().empty();
  std::size_t edges = 0;
  for (; has_line; has_line = fields.next_line(), ++edges) {
    if (fields.source().empty() || fields.target().empty())
      reader.fail(edges == 0 ? "an edge needs a source and a target. Start a title or a note with #"
                             : "an edge needs a source and a target, separated as on the first line");
    const std::uint32_t from = vertex_of(fields.source(), "the edge's source");
    const std::uint32_t to = vertex_of(fields.target(), "the edge's target");
    if (options.weights && fields.weight().empty() == has_weights)
      reader.fail(has_weights
                      ? "this edge has no weight, but the first has one"
                      : "this edge has a third column, but the first has none. If that is a header, set .header");
    const FileNumber weight =
        has_weights
            ? reader.number_in(fields.weight(), "the third column, unless .weights is false or .header is true,")
            : FileNumber{1, 0, 1};
    if (std::isnan(weight.re)) reader.fail("the weight is NaN");
    take(from, to, weight);
  }
  if (edges == 0) reader.fail("the file has no edges");
  return {edges, first_may_be_a_header};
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
  const std::size_t edges = parse_edges(reader, options, false, vertex_of, take).count;
  reader.check_rows(line_of_largest, vertices, edges, "vertices", ". read_named_edge_list leaves out unused numbers");
  return {vertices, vertices};
}

VertexNames parse_named_edge_list(const std::filesystem::path& path, const EdgeListOptions& options,
                                  const TakeEntry& take) {
  LineReader reader(path);
  std::unordered_map<std::string, std::uint32_t> numbers;
  std::size_t uses_of_first_two = 0;
  const auto vertex_of = [&](const std::string& name, const char* /*what*/) {
    const std::uint32_t vertex = numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size())).first->second;
    if (numbers.size() > largest_sparse_extent)
      reader.fail("the vertices are past the limit of " + std::to_string(largest_sparse_extent));
    if (vertex < 2) ++uses_of_first_two;
    return vertex;
  };
  const ParsedEdges edges = parse_edges(reader, options, true, vertex_of, take);
  std::vector<std::string> names(numbers.size());
  for (const auto& [name, vertex] : numbers) names[vertex] = name;
  const bool took_header_for_edge = edges.first_may_be_a_header && uses_of_first_two == 2 && start_with_titles(names);
  return {std::move(names), took_header_for_edge};
}

} // namespace asterism::detail
