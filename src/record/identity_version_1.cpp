#include "src/record/identity_version_1.hpp"

#include "src/record/identity_words.hpp"

namespace asterism::detail {
namespace {

std::string outline_of(const FunctionInfo& function) {
  std::string words = word_for(function.kind);
  if (function.definition != nullptr) words.append(" ").append(function.definition->name);
  if (function.formula != nullptr) words.append(" ").append(function.formula);
  if (function.operand.bytes > 0) words += " " + spelling_of(function.operand);
  return words;
}

std::string outline_of(const ArgumentType& argument) {
  if (argument.kind != ArgumentKind::Lazy)
    return word_for(argument.kind) + (" " + spelling_of(argument.element)) + " " + std::to_string(argument.rank);
  const std::string function = outline_of(argument.function) + " " + std::to_string(argument.operands);
  if (!argument.is_closure) return "lazy " + function;
  std::string words = "closure " + function + " " + spelling_of(argument.element);
  for (const TypeInfo& parameter : argument.leading) words += " " + spelling_of(parameter);
  return words;
}

// perfmodels/version_1_outline.hpp has the form.
std::string outline_of(const Recipe& recipe) {
  if (recipe.pattern == Pattern::Copy) return "copy";
  const bool is_scan = recipe.pattern == Pattern::Scan;
  std::string words = pattern_words(recipe) + " " + spelling_of(recipe.result);
  if (!is_scan) words += " " + std::to_string(recipe.rank);
  words += "; " + outline_of(recipe.function) + "; " + outline_of(recipe.op);
  for (std::size_t index = is_scan ? recipe.outputs : 0; index < recipe.arguments.size(); ++index) {
    const ArgumentType& argument = recipe.arguments[index];
    words += (index < recipe.outputs ? "; out " : "; ") + outline_of(argument) + axis_words(argument);
  }
  return words;
}

std::string version_1_text_of(const Definition& definition) {
  std::string text = std::string(" ") + definition.name + definition.signature + definition.text;
  if (definition.type.builtin != nullptr) text += definition.type.builtin;
  if (definition.type.definition != nullptr) text += definition.type.definition->name;
  if (definition.value != nullptr)
    text += hash_of({static_cast<const char*>(definition.value), definition.value_bytes});
  return text + " ";
}

} // namespace

Version1Query version_1_query(const InstanceKey& key) {
  const Recipe& recipe = *key.recipe;
  Version1Query query{outline_of(recipe), std::to_string(recipe.result.bytes), {}};
  if (key.is_reproducible) query.sizes += " reproducible";
  for (const ArgumentType& argument : recipe.arguments) query.sizes += " " + std::to_string(argument.element.bytes);
  for (const FunctionInfo& function : functions_of(recipe)) {
    if (function.definition == nullptr || is_unnamed(*function.definition)) continue;
    for (const Definition* used : definitions_used_by(*function.definition))
      query.texts.push_back(version_1_text_of(*used));
  }
  return query;
}

} // namespace asterism::detail
