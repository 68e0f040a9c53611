#include "src/portable/build_errors.hpp"

#include "src/portable/lookup.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <regex>
#include <sstream>

namespace asterism::detail::portable {
namespace {

constexpr std::string_view mark = "//origin:";

// Takes the translator's prefixes out.
std::string restore_names(const std::string& text) {
  return std::regex_replace(std::regex_replace(text, std::regex(R"(ast_\w+_at_\w+ \( (\w+) ,)"), "$1 ("),
                            std::regex(R"(\b(u|d\d+)_)"), "");
}

// Compilers built on Clang write FILE:LINE:COLUMN:, and NVRTC writes FILE(LINE):.
std::size_t first_faulty_line(const std::string& log) {
  std::smatch found;
  return std::regex_search(log, found, std::regex(R"([:(](\d{1,9})(:\d+:|\):))")) ? std::stoul(found[1]) : 0;
}

// Empty if that line is not the user's.
std::string quote(const std::string& source, std::size_t line_number) {
  std::istringstream lines(source);
  std::string line;
  std::string origin;
  for (std::size_t number = 0; number < line_number && std::getline(lines, line); ++number)
    if (line.starts_with(mark)) origin = line.substr(mark.size());
  return origin.empty() ? "" : " in " + origin + ", at `" + restore_names(line) + "`";
}

} // namespace

std::string origin_of(const Definition& definition) {
  std::string file = definition.file;
  std::ranges::replace_if(file, [](unsigned char c) { return c < ' '; }, ' ');
  return bare_name(definition) + " (" + file + ":" + std::to_string(definition.line) + ")";
}

std::string with_origin(const std::string& text, const Definition& definition) {
  const std::string opening = "\n" + std::string(mark);
  return opening + origin_of(definition) + "\n" + text + opening + "\n";
}

std::string without_origins(const std::string& source) {
  std::istringstream lines(source);
  std::string rest;
  for (std::string line; std::getline(lines, line);)
    if (!line.empty() && !line.starts_with(mark)) rest.append(line).push_back('\n');
  return rest;
}

void throw_build_error(const std::string& build, const std::string& source, const std::string& log) {
  throw Error(build + " failed" + quote(source, first_faulty_line(log)) +
              ".\nA portable function may use only C, and other portable definitions. The compiler says:\n" +
              restore_names(log));
}

} // namespace asterism::detail::portable
