#include "src/record/identity_words.hpp"

#include "perfmodels/type_name.hpp"
#include "perfmodels/version_1_outline.hpp"

#include <set>

namespace asterism::detail {
namespace {

// These switches have no default, so the compiler asks for a word for each new enumerator.
const char* word_for(Pattern pattern) {
  switch (pattern) {
  case Pattern::Copy: return "copy";
  case Pattern::Map: return "map";
  case Pattern::Reduce: return "reduce";
  case Pattern::Scan: return "scan";
  case Pattern::Lines: return "lines";
  case Pattern::Segments: return "segments";
  case Pattern::Custom: return "custom";
  }
  return "";
}

const char* word_for(Walk walk) {
  switch (walk) {
  case Walk::Runs: return "runs";
  case Walk::Rows: return "rows";
  case Walk::Cols: return "cols";
  }
  return "";
}

bool is_in_identifier(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::string_view leading_identifier(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && is_in_identifier(text[length])) ++length;
  return text.substr(0, length);
}

void add_identifiers(std::string_view text, std::set<std::string_view>& identifiers) {
  while (!text.empty()) {
    const std::string_view identifier = leading_identifier(text);
    if (!identifier.empty()) identifiers.insert(identifier);
    text.remove_prefix(std::max<std::size_t>(identifier.size(), 1));
  }
}

} // namespace

const char* word_for(ArgumentKind kind) {
  switch (kind) {
  case ArgumentKind::Element: return "element";
  case ArgumentKind::Strided: return "strided";
  case ArgumentKind::Index: return "index";
  case ArgumentKind::Place: return "place";
  case ArgumentKind::Whole: return "whole";
  case ArgumentKind::Rows: return "rows";
  case ArgumentKind::Cols: return "cols";
  case ArgumentKind::Region: return "region";
  case ArgumentKind::Pool: return "pool";
  case ArgumentKind::Kept: return "kept";
  case ArgumentKind::Scalar: return "scalar";
  case ArgumentKind::Value: return "value";
  case ArgumentKind::Lazy: return "lazy";
  case ArgumentKind::Offsets: return "offsets";
  case ArgumentKind::Shared: return "shared";
  case ArgumentKind::Updated: return "updated";
  }
  return "";
}

const char* word_for(FunctionKind kind) {
  switch (kind) {
  case FunctionKind::Identity: return "identity";
  case FunctionKind::Plus: return "plus";
  case FunctionKind::Multiplies: return "multiplies";
  case FunctionKind::Minimum: return "minimum";
  case FunctionKind::Maximum: return "maximum";
  case FunctionKind::Formula: return "formula";
  case FunctionKind::Portable: return "portable";
  case FunctionKind::Lambda: return "lambda";
  case FunctionKind::Plain: return "callable";
  case FunctionKind::Translated: return "translated";
  }
  return "";
}

std::string pattern_words(const Recipe& recipe) {
  std::string words = word_for(recipe.pattern);
  if (recipe.pattern == Pattern::Lines) words.append(" ").append(word_for(recipe.walk));
  return recipe.are_pairs ? words + " pairs" : words;
}

std::string axis_words(const ArgumentType& argument) {
  return (argument.along == all_axes ? "" : " along " + std::to_string(argument.along)) +
         (argument.is_block ? " of a block" : "");
}

std::string spelling_of(const TypeInfo& type) {
  std::string_view mangled = type.id != nullptr ? type.id->name() : "";
  const std::optional<TypeName> name = take_type_name(mangled);
  return name ? name->spelling() : "opaque";
}

bool is_unnamed(const Definition& function) {
  return spelling_of({.id = function.tag}) == "internal" && had_no_text_in_version_1(function.name);
}

std::vector<FunctionInfo> functions_of(const Recipe& recipe) {
  std::vector functions{recipe.function, recipe.op};
  for (const ArgumentType& argument : recipe.arguments)
    if (argument.kind == ArgumentKind::Lazy) functions.push_back(argument.function);
  return functions;
}

std::vector<const Definition*> definitions_used_by(const Definition& first) {
  std::vector<const Definition*> used;
  std::set<std::string_view> named;
  for (const Definition* definition = &first; definition != nullptr; definition = definition->previous) {
    if (definition != &first && !named.contains(leading_identifier(definition->name))) continue;
    used.push_back(definition);
    for (const char* text : {definition->name, definition->signature, definition->text}) add_identifiers(text, named);
    if (definition->type.definition != nullptr) named.insert(definition->type.definition->name);
  }
  return used;
}

} // namespace asterism::detail
