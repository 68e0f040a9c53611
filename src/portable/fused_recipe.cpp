#include "src/portable/fused_recipe.hpp"

#include <algorithm>
#include <span>

namespace asterism::detail::portable {

FusedRecipe::FusedRecipe(std::vector<Member> calls, DataFlow their_flow, bool fold_is_commutative)
    : members(std::move(calls)), flow(std::move(their_flow)), is_commutative(fold_is_commutative),
      outline(*members.back().recipe), grid(members.back().grid) {
  outline.arguments.clear();
  outline.outputs = 0;
  for (const Member& member : members) {
    const std::span inputs = std::span(member.recipe->arguments).subspan(member.recipe->outputs);
    outline.arguments.insert(outline.arguments.end(), inputs.begin(), inputs.end());
    grid.is_misaligned |= member.grid.is_misaligned;
    for (int axis = 0; axis < max_rank; ++axis)
      grid.margin[axis] = std::max(grid.margin[axis], member.grid.margin[axis]);
  }
  std::ranges::fill(grid.skipped, 0);
  TypeInfo stored{.bytes = 0, .alignment = 1};
  for (const DataFlow::InBuffer& store : flow.stores) {
    const TypeInfo& element = members[store.argument.member].recipe->arguments[store.argument.index].element;
    stored = {.bytes = stored.bytes + element.bytes, .alignment = std::max(stored.alignment, element.alignment)};
    widest_element = std::max(widest_element, element.bytes);
  }
  stored.bytes = std::max<std::size_t>(stored.bytes, 1);
  if (outline.pattern == Pattern::Map) outline.result = stored;
}

} // namespace asterism::detail::portable
