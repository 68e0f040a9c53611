// The tables that asterism-translate has put into the program, and the recipes that use them.
#include <asterism/detail/call.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace asterism::detail {
namespace {

struct Tables {
  std::mutex mutex;
  std::vector<std::span<const Translation>> all;
  // A recipe may outlast the shared library that its translation came from.
  std::deque<std::string> texts;
  std::deque<Translation> copies;
  std::map<std::pair<const Recipe*, std::vector<const void*>>, Recipe> with_callees;

  // Several files may have a row for it. For a pointer, the row without a callee says why other values have none.
  const Translation* find(const void* key, const void* callee) {
    const Translation* best = nullptr;
    const auto worth = [&](const Translation& row) { return std::pair(row.callee == callee, *row.text != '\0'); };
    for (const std::span<const Translation> table : all)
      for (const Translation& row : table)
        if (row.key == key && (row.callee == callee || row.callee == nullptr) &&
            (best == nullptr || worth(*best) < worth(row)))
          best = &row;
    if (best == nullptr) return nullptr;
    Translation& copy = copies.emplace_back(*best);
    for (const char** text : {&copy.name, &copy.text, &copy.outline, &copy.why_not})
      *text = texts.emplace_back(*text).c_str();
    return &copy;
  }

  [[nodiscard]] bool has_callees_for(const void* key) const {
    return std::ranges::any_of(all, [&](std::span<const Translation> table) {
      return std::ranges::any_of(table,
                                 [&](const Translation& row) { return row.key == key && row.callee != nullptr; });
    });
  }

  void look_up(FunctionInfo& function, const void* callee) {
    if (function.key == nullptr || function.kind == FunctionKind::Translated) return;
    function.translation = find(function.key, callee);
    if (function.translation == nullptr || *function.translation->text == '\0') return;
    function = {
        .kind = FunctionKind::Translated, .state_bytes = function.state_bytes, .translation = function.translation};
  }
};

// Tables come before any static object is made, and go after the last is destroyed.
Tables& tables() {
  static auto* const only = new Tables;
  return *only;
}

std::vector<FunctionInfo*> functions_in(Recipe& recipe) {
  std::vector functions{&recipe.function, &recipe.op};
  for (ArgumentType& argument : recipe.arguments)
    if (argument.kind == ArgumentKind::Lazy) functions.push_back(&argument.function);
  return functions;
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the translator's tables call these
extern "C" void asterism_add_translations(const Translation* rows, std::size_t count) {
  const std::lock_guard lock(tables().mutex);
  tables().all.emplace_back(rows, count);
}

extern "C" void asterism_remove_translations(const Translation* rows) {
  const std::lock_guard lock(tables().mutex);
  std::erase_if(tables().all, [&](std::span<const Translation> table) { return table.data() == rows; });
}
// NOLINTEND(misc-use-internal-linkage)

const Recipe* completed(Recipe* recipe) {
  const std::lock_guard lock(tables().mutex);
  recipe->is_in_a_translated_program = !tables().all.empty();
  for (FunctionInfo* const function : functions_in(*recipe)) {
    recipe->has_translated_pointers |= tables().has_callees_for(function->key);
    tables().look_up(*function, nullptr);
    recipe->may_refer_to_caller |= function->may_refer_to_caller;
  }
  return recipe;
}

const Recipe* recipe_with_callees(const Call& call) {
  const Callees own = call.body->callees();
  std::vector callees{own[0], own[1]};
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    if (call.recipe->arguments[index].kind == ArgumentKind::Lazy) callees.push_back(call.arguments[index].callee);
  const std::lock_guard lock(tables().mutex);
  const auto [entry, is_new] = tables().with_callees.try_emplace({call.recipe, callees}, *call.recipe);
  if (is_new)
    for (auto callee = callees.begin(); FunctionInfo* const function : functions_in(entry->second))
      tables().look_up(*function, *callee++);
  return &entry->second;
}

} // namespace asterism::detail
