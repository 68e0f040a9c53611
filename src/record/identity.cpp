#include "src/record/identity.hpp"

#include <dlfcn.h>
#include <link.h>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;

// Its text, and that of the earlier definitions which it may use.
std::string text_of(const Definition& function) {
  std::string text = function.name;
  for (const Definition* definition = &function; definition != nullptr; definition = definition->previous) {
    const std::string_view name = definition->name;
    if (text.find(name.substr(0, name.find_first_of(" ["))) == std::string::npos) continue;
    text.append(" ").append(name).append(definition->signature).append(definition->text);
    if (definition->type.builtin != nullptr) text += definition->type.builtin;
    if (definition->type.definition != nullptr) text += definition->type.definition->name;
    if (definition->value != nullptr)
      text += hash_of({static_cast<const char*>(definition->value), definition->value_bytes});
  }
  return text;
}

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

} // namespace

// A type's name can recur in other files and programs. A portable function is known by its text, and any other by its
// place in the program.
ModelIdentity identity_of(const InstanceKey& key) {
  const Recipe& recipe = *key.recipe;
  ModelIdentity identity{
      recipe.instance->name() + std::to_string(recipe.result.bytes) + (key.is_reproducible ? " reproducible" : ""), ""};
  std::vector functions{recipe.function, recipe.op};
  for (const ArgumentType& argument : recipe.arguments) {
    identity.lasting += " " + std::to_string(argument.element.bytes);
    functions.push_back(argument.function);
  }
  for (const FunctionInfo& function : functions) {
    if (function.definition != nullptr) identity.lasting += " " + text_of(*function.definition);
    if (function.kind != FunctionKind::Plain && function.kind != FunctionKind::Lambda) continue;
    const Place place(recipe.instance);
    identity.lasting += " " + place.file;
    identity.build += " " + place.build + " " + std::to_string(place.offset);
  }
  for (const void* callee : key.callees) {
    const Place place(callee);
    identity.lasting += " " + place.file + " " + std::to_string(place.offset);
    identity.build += " " + place.build;
  }
  return identity;
}

} // namespace asterism::detail
