#include "src/memory/shape.hpp"

#include <asterism/detail/call.hpp>
#include <asterism/error.hpp>

#include <algorithm>

namespace asterism::detail {

std::shared_ptr<Storage> Selection::storage() const {
  if (part && part->container.size() != contents->shape.size())
    throw Error("a part was taken of a container of " + std::to_string(part->container.size()) +
                " elements, which now has " + std::to_string(contents->shape.size()));
  return shape().size() == 0 ? nullptr : contents->storage;
}

namespace {

Selection part_of(const Selection& all, const Shape& shape, std::size_t offset, long step) {
  return {all.contents, {{all.container(), shape, all.first() + offset, step}}};
}

} // namespace

Selection Selection::flattened() const {
  return {contents, {{{1, {container().size()}}, {1, {shape().size()}}, first(), 1}}};
}

Selection Selection::sliced(std::size_t first_index, std::size_t count) const {
  Shape smaller = shape();
  if (first_index > smaller.extent[0] || count > smaller.extent[0] - first_index)
    throw Error("slice: " + to_string({1, {count}}) + " from index " + to_string({1, {first_index}}) +
                " on do not lie within the shape " + to_string(smaller));
  smaller.extent[0] = 1;
  const std::size_t plane = smaller.size();
  smaller.extent[0] = count;
  return part_of(*this, smaller, first_index * plane, 1);
}

Selection Selection::strided(long every) const {
  if (every == 0) throw Error("strided: the step must not be 0");
  const std::size_t size = shape().size();
  const std::size_t distance = every > 0 ? static_cast<std::size_t>(every) : 0 - static_cast<std::size_t>(every);
  const std::size_t count = divide_up(size, distance);
  // A lone element has no use for a step, which might overflow as a count of bytes.
  return part_of(*this, {1, {count}}, every < 0 && size > 0 ? size - 1 : 0, count > 1 ? every : 1);
}

Selection Selection::block(const Shape& corner, const Shape& counts, const Shape& steps) const {
  const Strides dense = strides_of(container());
  const Strides own = part && part->strides[0] != 0 ? part->strides : dense;
  Part made{container(), counts, first(), 1};
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(counts.rank); ++axis) {
    const std::size_t extent = shape().extent[axis];
    const std::size_t from = corner.extent[axis];
    const std::size_t count = counts.extent[axis];
    const std::size_t every = steps.extent[axis];
    if (every == 0 || every > PTRDIFF_MAX)
      throw Error("block: the steps are " + to_string(steps) + ", but each must be at least 1");
    if (from > extent || count > divide_up(extent - from, every))
      throw Error("block: along axis " + std::to_string(axis) + ", " + to_string({1, {count}}) + " indices from " +
                  to_string({1, {from}}) + " on" + (every > 1 ? " in steps of " + std::to_string(every) : "") +
                  " do not lie within the shape " + to_string(shape()));
    made.first += from * static_cast<std::size_t>(own[axis]);
    // A step that leaves the container at once might overflow as a count of bytes.
    const std::size_t longest = container().extent[axis] / static_cast<std::size_t>(own[axis] / dense[axis]) + 1;
    made.strides[axis] = own[axis] * static_cast<long>(std::min(every, longest));
  }
  if (counts.rank == 1 && counts.extent[0] > 1) made.step = made.strides[0];
  return {contents, made};
}

Argument& add_argument(ArgumentList& into, const Selection& selection) {
  Argument& argument = into.emplace_back();
  argument.storage = selection.storage();
  argument.shape = selection.shape();
  argument.first = selection.first();
  argument.step = selection.step();
  argument.container = selection.container();
  if (selection.part) argument.strides = selection.part->strides;
  return argument;
}

} // namespace asterism::detail
