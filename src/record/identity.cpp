// A key is the call's description, in words that depend neither on the library's C++ names nor on the compiler:
//   map rank 1 giving float by portable f [1]; out element float rank 1; element float rank 1 | float f(float x) {...}
// Any change to it orphans what users have stored, so it needs a new version of the format and a migration.
#include "src/record/identity.hpp"

#include "src/record/identity_version_1.hpp"
#include "src/record/identity_words.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;

std::string name_of(const TypeInfo& type) {
  if (type.builtin != nullptr) return type.builtin;
  if (type.definition != nullptr) return type.definition->name;
  return spelling_of(type) + " of " + std::to_string(type.bytes) + " bytes";
}

std::string text_of(const Definition& definition) {
  const std::string name = definition.name;
  switch (definition.kind) {
  case Definition::Kind::Struct: return "struct " + name + " " + definition.text;
  case Definition::Kind::Typedef: return "typedef " + name_of(definition.type) + " " + name;
  case Definition::Kind::Constant:
    return "const " + name_of(definition.type) + " " + name + " #" +
           hash_of({static_cast<const char*>(definition.value), definition.value_bytes});
  case Definition::Kind::Function: break;
  }
  std::string head = definition.signature;
  return head.replace(head.find('@'), 1, " " + name) + " " + definition.text;
}

class Description {
public:
  explicit Description(const InstanceKey& key) {
    const Recipe& recipe = *key.recipe;
    text_ = (key.is_reproducible ? "reproducible " : "") + pattern_words(recipe) + " rank " +
            std::to_string(recipe.rank) + " giving";
    add(recipe.result);
    add(" by ", recipe.function);
    if (recipe.op.kind != FunctionKind::Identity) add(" with ", recipe.op);
    for (std::size_t index = 0; index < recipe.arguments.size(); ++index)
      add(recipe.arguments[index], index < recipe.outputs);
    for (const std::string& definition : definitions_) text_ += " | " + definition;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  void add(const ArgumentType& argument, bool is_output) {
    text_.append(is_output ? "; out " : "; ").append(argument.is_closure ? "closure" : word_for(argument.kind));
    add(argument.element);
    if (argument.rank > 0) text_ += " rank " + std::to_string(argument.rank);
    text_ += axis_words(argument);
    if (!is_output && argument.written) text_ += argument.read ? " read and written" : " written";
    if (argument.per_entry) text_ += " per entry";
    if (argument.is_summed) text_ += " summed";
    if (argument.is_emitter) text_ += " emitter";
    if (argument.member.bytes > 0 && !argument.is_of_a_tuple) {
      text_ += " from";
      add(argument.member);
      text_ += " at " + std::to_string(argument.member_offset);
    }
    for (const TypeInfo& parameter : argument.leading) {
      text_ += " taking";
      add(parameter);
    }
    if (argument.kind == ArgumentKind::Lazy) add(" by ", argument.function);
    if (argument.operands > 0) text_ += " of the next " + std::to_string(argument.operands);
  }

  void add(const TypeInfo& type) {
    text_ += " " + name_of(type);
    if (type.definition != nullptr) define(*type.definition);
  }

  void add(const char* role, const FunctionInfo& function) {
    text_.append(role).append(word_for(function.kind));
    if (function.formula != nullptr) text_.append(" `").append(function.formula).append("`");
    if (function.kind == FunctionKind::Translated)
      text_.append(" ").append(function.translation->name).append(" #" + hash_of(function.translation->text));
    if (function.operand.bytes > 0) add(function.operand);
    if (function.definition != nullptr) {
      // The number tells apart functions of one name from different namespaces.
      const std::size_t number = define(*function.definition);
      text_.append(" ").append(function.definition->name).append(" [" + std::to_string(number) + "]");
    }
  }

  // Gives its place among the definitions, from 1. Those that it uses are sorted, so that the order of a file's
  // includes does not matter.
  std::size_t define(const Definition& definition) {
    std::vector<const Definition*> used = definitions_used_by(definition);
    std::ranges::stable_sort(used.begin() + 1, used.end(), {},
                             [](const Definition* each) { return std::string_view(each->name); });
    for (const Definition* each : used)
      if (std::string text = text_of(*each); std::ranges::count(definitions_, text) == 0)
        definitions_.push_back(std::move(text));
    return static_cast<std::size_t>(std::ranges::find(definitions_, text_of(definition)) - definitions_.begin()) + 1;
  }

  std::string text_;
  std::vector<std::string> definitions_;
};

// An address in a form that is the same in each run of one build.
struct Place {
  explicit Place(const void* address) : offset(reinterpret_cast<std::uintptr_t>(address)) {
    Dl_info info{};
    void* found = nullptr;
    if (dladdr1(address, &info, &found, RTLD_DL_LINKMAP) == 0) return;
    const char* name = static_cast<const link_map*>(found)->l_name;
    std::error_code ignored;
    file = fs::canonical(*name != '\0' ? name : "/proc/self/exe", ignored);
    offset -= reinterpret_cast<std::uintptr_t>(info.dli_fbase);
    build = std::to_string(fs::file_size(file, ignored)) + " " +
            std::to_string(fs::last_write_time(file, ignored).time_since_epoch().count());
  }

  std::string file;
  std::uintptr_t offset;
  std::string build;
};

bool has_no_text(const FunctionInfo& function) {
  return function.kind == FunctionKind::Plain || function.kind == FunctionKind::Lambda;
}

} // namespace

// A portable or translated function is known by its text, and any other by its place in the program.
ModelIdentity identity_of(const InstanceKey& key) {
  const Recipe& recipe = *key.recipe;
  ModelIdentity identity{Description(key).text(), ""};
  if (std::ranges::none_of(functions_of(recipe), has_no_text)) {
    if (std::ranges::count(functions_of(recipe), FunctionKind::Translated, &FunctionInfo::kind) == 0)
      identity.version_1 = version_1_query(key);
    return identity;
  }
  // Such a model lasts for one build. The C++ name only gives each callable a file, which the next build takes over.
  const Place own(recipe.instance);
  identity.lasting += " | #" + hash_of(recipe.instance->name()) + " in " + own.file;
  identity.build = own.build + " " + std::to_string(own.offset);
  for (const void* callee : key.callees) {
    const Place place(callee);
    identity.lasting += " | at " + std::to_string(place.offset) + " in " + place.file;
    identity.build += " " + place.build;
  }
  return identity;
}

} // namespace asterism::detail
