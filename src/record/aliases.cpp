#include "src/record/aliases.hpp"

namespace asterism::detail {
namespace {

bool are_apart(const Argument& a, const Argument& b) {
  const auto [a_first, a_last] = span_of(a);
  const auto [b_first, b_last] = span_of(b);
  const auto step = static_cast<std::size_t>(std::abs(a.step));
  return a_last <= b_first || b_last <= a_first ||
         (std::abs(a.step) == std::abs(b.step) && a_first % step != b_first % step);
}

bool needs_a_copy(const Call& call, const Geometry& geometry, std::size_t index, const Argument& output) {
  const Argument& argument = call.arguments[index];
  const ArgumentType& type = call.recipe->arguments[index];
  if (argument.storage != output.storage) return false;
  if (call.recipe->pattern != Pattern::Map && call.recipe->pattern != Pattern::Scan) return true;
  if (type.kind == ArgumentKind::Scalar) return geometry.shape.size() != 1;
  if (!is_element_wise(type) || type.kind == ArgumentKind::Region) return true;
  return (argument.first != output.first || argument.step != output.step) && !are_apart(argument, output);
}

void replace_by_copy(Argument& argument, std::vector<PendingCopy>& copies) {
  auto copy = std::ranges::find(copies, argument.storage, &PendingCopy::from);
  if (copy == copies.end()) {
    const std::size_t elements = argument.storage->elements();
    copy = copies.insert(copy, {Scratch(argument.storage, elements, argument.storage->rows()), argument.storage,
                                argument.shape.size() == elements ? argument.shape : Shape{1, {elements}}});
  }
  argument.storage = copy->to.storage();
}

} // namespace

std::pair<std::size_t, std::size_t> span_of(const Argument& argument) {
  const std::size_t reach = (argument.shape.size() - 1) * static_cast<std::size_t>(std::abs(argument.step));
  const std::size_t lowest = argument.step > 0 ? argument.first : argument.first - reach;
  return {lowest, lowest + reach + 1};
}

std::vector<PendingCopy> separate_from_outputs(Call& call, const Geometry& geometry) {
  const std::vector<ArgumentType>& types = call.recipe->arguments;
  std::vector<PendingCopy> copies;
  for (std::size_t written = 0; written < types.size(); ++written) {
    const Argument& output = call.arguments[written];
    if (!types[written].written || !output.storage) continue;
    for (std::size_t index = 0; index < types.size(); ++index) {
      Argument& argument = call.arguments[index];
      if (!types[index].written && needs_a_copy(call, geometry, index, output)) replace_by_copy(argument, copies);
      const bool may_repeat = types[index].kind == ArgumentKind::Shared;
      if (types[index].written && !may_repeat && index > written && argument.storage == output.storage &&
          !are_apart(argument, output))
        refuse(call, argument_label(call, written) + " and " + argument_label(call, index) +
                         " overlap, and both are written");
    }
  }
  return copies;
}

} // namespace asterism::detail
