#include "src/memory/shape.hpp"

#include <asterism/detail/call.hpp>
#include <asterism/error.hpp>

namespace asterism::detail {

std::shared_ptr<Storage> Selection::storage() const {
  if (part && part->container_size != contents->shape.size())
    throw Error("a part was taken of a container of " + std::to_string(part->container_size) +
                " elements, which now has " + std::to_string(contents->shape.size()));
  return shape().size() == 0 ? nullptr : contents->storage;
}

namespace {

Selection part_of(const Selection& all, const Shape& shape, std::size_t offset, long step) {
  return {all.contents,
          {{all.part ? all.part->container_size : all.shape().size(), shape, all.first() + offset, step}}};
}

} // namespace

Selection Selection::flattened() const { return part_of(*this, {1, {shape().size()}}, 0, 1); }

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

Argument& add_argument(ArgumentList& into, const Selection& selection) {
  Argument& argument = into.emplace_back();
  argument.storage = selection.storage();
  argument.shape = selection.shape();
  argument.first = selection.first();
  argument.step = selection.step();
  return argument;
}

} // namespace asterism::detail
