#include "src/portable/fused_recipe.hpp"

#include <algorithm>
#include <span>

namespace asterism::detail::portable {

FusedRecipe::FusedRecipe(std::vector<Member> calls, DataFlow their_flow)
    : members(std::move(calls)), flow(std::move(their_flow)), outline(*members.back().recipe),
      grid(members.back().grid) {
  outline.arguments.clear();
  outline.outputs = 0;
  for (const Member& member : members) {
    const std::span inputs = std::span(member.recipe->arguments).subspan(member.recipe->outputs);
    outline.arguments.insert(outline.arguments.end(), inputs.begin(), inputs.end());
    for (int axis = 0; axis < max_rank; ++axis)
      grid.margin[axis] = std::max(grid.margin[axis], member.grid.margin[axis]);
  }
  std::ranges::fill(grid.skipped, 0);
  if (outline.pattern != Pattern::Map) return;
  std::size_t stored = 0;
  for (const DataFlow::InBuffer& store : flow.stores)
    stored += members[store.argument.member].recipe->arguments[store.argument.index].element.bytes;
  outline.result = {.bytes = std::max<std::size_t>(stored, 1)};
}

} // namespace asterism::detail::portable
