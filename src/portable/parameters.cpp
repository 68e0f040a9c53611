#include "src/portable/parameters.hpp"

#include "src/portable/glue.hpp"

#include <cstring>

namespace asterism::detail::portable {
namespace {

class Parameters {
public:
  explicit Parameters(const PassBytes& pass) : pass_(pass) {}

  void add(const auto& value) { pass_(&value, sizeof value); }

  void add_words(const void* value, std::size_t bytes, std::size_t count) {
    static thread_local std::vector<std::uint64_t> words;
    words.assign(count, 0);
    if (value != nullptr) std::memcpy(words.data(), value, bytes);
    pass_(words.data(), count * sizeof(std::uint64_t));
  }

  void add_buffer(const Location& location) {
    add(location.slab);
    add(location.offset);
  }

  // With no locations, it leaves out the buffers and layouts.
  void add_call(const FusedLaunch::Member& member, std::span<const Location> locations) {
    const Recipe& recipe = *member.call.recipe;
    for (std::size_t index = 0; index < recipe.arguments.size(); ++index) {
      const ArgumentKind kind = recipe.arguments[index].kind;
      const Argument& argument = member.call.arguments[index];
      if (!locations.empty() && passes_buffer(kind)) add_buffer(locations[index]);
      if (!locations.empty() && layout_bytes(kind) > 0) pass_(&argument.layout, layout_bytes(kind));
      const void* const value = kind == ArgumentKind::Value ? member.data[index] : argument.value.data();
      if (passes_value(kind)) add_words(value, argument.value.size(), words_for(argument.value.size()));
      add_state(recipe.arguments[index].function, member.data[index]);
    }
    add_state(recipe.function, member.body.functions()[0]);
    add_state(recipe.op, member.body.functions()[1]);
  }

private:
  void add_state(const FunctionInfo& function, const void* object) {
    if (const std::size_t bytes = state_bytes(function); bytes > 0) add_words(object, bytes, words_for(bytes));
  }

  const PassBytes& pass_;
};

} // namespace

void pass_settings(const KernelCall& kernel, const Launch& launch, std::uintptr_t totals, std::size_t carry_words,
                   const PassBytes& pass) {
  Parameters parameters(pass);
  parameters.add(totals);
  parameters.add(kernel.settings);
  parameters.add_words(kernel.settings.has_carry != 0 ? launch.body.carry_into(launch.piece.index) : nullptr,
                       launch.call.recipe->result.bytes, carry_words);
}

void pass_arguments(const Launch& launch, const PassBytes& pass) {
  Parameters parameters(pass);
  if (launch.fused == nullptr)
    return parameters.add_call({launch.call, launch.body, launch.piece.data}, launch.locations);
  for (const Location& buffer : launch.locations) parameters.add_buffer(buffer);
  parameters.add(std::uint64_t{0});
  for (const FusedLaunch::Member& member : launch.fused->members) parameters.add_call(member, {});
}

std::size_t parameter_bytes(const Recipe& recipe) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::size_t bytes = word + sizeof(gpu::KernelSettings) + carry_words(recipe) * word + value_bytes(recipe);
  for (const ArgumentType& type : recipe.arguments)
    bytes += (passes_buffer(type.kind) ? 2 * word : 0) + layout_bytes(type.kind);
  return bytes;
}

} // namespace asterism::detail::portable
