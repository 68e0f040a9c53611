// A sweep of one colour writes every cell, the others with the values that they are to keep. Both colours so take two
// sweeps, to a temporary and back, and no copy. record/in_place.hpp says when a batch leaves the temporary out.
#include "src/cluster/spread.hpp"
#include "src/memory/shape.hpp"
#include "src/queue/waiting.hpp"
#include "src/record/check.hpp"
#include "src/record/in_place.hpp"
#include "src/record/scratch.hpp"
#include "src/runtime/world.hpp"

namespace asterism::detail {

void submit_by_colour(Call call, Update colours) {
  using sweep::output, sweep::kept, sweep::input;
  call.arguments[kept].layout.colour = colours == Update::Black ? 1 : 0;
  const Argument& grid = call.arguments[input];
  call.reads_a_temporary = grid.storage && grid.storage == call.arguments[output].storage &&
                           grid.shape.size() == grid.storage->elements() && !is_collective();
  if (colours != Update::RedBlack) return submit(std::move(call));

  // The temporary would hide a wrong shape of the output.
  Call black = call;
  check_call(black);
  const Argument before = call.arguments[input];
  if (before.shape.size() == 0) return submit(std::move(call));
  for (const Argument& argument : black.arguments)
    if (argument.storage == before.storage && argument.layout.edge[0] == ast_surrounding &&
        argument.layout.radius[0] > 0)
      refuse(call, "Update::RedBlack cannot have Edge::Surrounding; make one call for Red and one for Black");
  const Scratch scratch(call.arguments[output].storage, before.shape.size(), before.shape.extent[0]);
  hold_back_allocations();
  if (is_collective()) Spread::of(scratch.storage());
  const Argument between{.storage = scratch.storage(), .shape = before.shape, .container = before.shape};
  const auto point_at = [](Argument& argument, const Argument& elements) {
    argument.storage = elements.storage;
    argument.first = elements.first;
    argument.container = elements.container;
  };
  point_at(call.arguments[output], between);
  point_at(call.arguments[kept], before);
  call.fills_border = true;
  call.reads_a_temporary = false;
  submit(std::move(call));

  for (Argument& argument : std::span(black.arguments).subspan(input))
    if (argument.storage == before.storage && argument.first == before.first && argument.step == 1 &&
        (argument.strides[0] != 0 ? argument.shape == before.shape && argument.strides == strides_of(before.shape)
                                  : argument.shape.size() == before.shape.size()))
      point_at(argument, between);
  point_at(black.arguments[kept], between);
  black.arguments[kept].layout.colour = 1;
  submit(std::move(black));
}

} // namespace asterism::detail
