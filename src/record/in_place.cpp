#include "src/record/in_place.hpp"

#include "src/portable/region_reads.hpp"

#include <algorithm>
#include <cstdlib>

namespace asterism::detail {
namespace {

bool is_own_cell_or_of_the_other_colour(const portable::Offsets& offsets, const Argument& region) {
  long steps = 0;
  for (const long offset : offsets) steps += std::abs(offset);
  for (std::size_t axis = 0; axis < max_rank; ++axis) {
    const int edge = region.layout.edge[axis];
    if (offsets[axis] == 0 || edge == ast_pad || edge == ast_none) continue;
    // One step past a duplicated or reflected edge is the cell itself.
    if (edge == ast_cyclic ? region.shape.extent[axis] % 2 != 0 : steps > 1) return false;
  }
  return steps == 0 || steps % 2 != 0;
}

} // namespace

bool can_be_in_place(const Call& call, const Grid& grid) {
  if (!call.reads_a_temporary || !grid.suits_one_colour(call.recipe->rank)) return false;
  const Argument& region = call.arguments[sweep::input];
  for (std::size_t index = sweep::input + 1; index < call.arguments.size(); ++index) {
    const std::shared_ptr<Storage>& storage = call.arguments[index].storage;
    const ArgumentType& type = call.recipe->arguments[index];
    if ((storage == region.storage || storage == call.arguments[sweep::output].storage) &&
        (type.kind != ArgumentKind::Element || type.along != all_axes))
      return false;
  }
  const auto reads = portable::reads_of_first_parameter(call.recipe->function);
  return reads && std::ranges::all_of(*reads, [&](const portable::Offsets& offsets) {
           return is_own_cell_or_of_the_other_colour(offsets, region);
         });
}

} // namespace asterism::detail
