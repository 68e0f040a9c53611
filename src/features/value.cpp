#include "src/features/value.hpp"

#include <algorithm>
#include <cmath>

namespace asterism::detail::features {
namespace {

// What stands for all of a list's elements.
Value flattened(const Value& value) {
  Value all{value.type, value.sources, std::nullopt, value.chain};
  for (const Value& member : value.members) all.merge(flattened(member));
  return all;
}

} // namespace

Value* Value::member(std::string_view wanted) {
  const auto found = std::ranges::find(members, wanted, &Value::name);
  return found != members.end() ? &*found : nullptr;
}

void Value::take(const Value& other) {
  // A list may be shorter than its struct.
  for (std::size_t index = 0; index < members.size(); ++index)
    members[index].take(other.members.empty()          ? flattened(other)
                        : index < other.members.size() ? other.members[index]
                                                       : known(0, 0));
  const bool is_single = !is_array && other.members.empty();
  const Value whole = flattened(other);
  sources = whole.sources;
  chain = whole.chain;
  number = is_single ? other.number : std::nullopt;
  if (number && !is_real()) number = std::trunc(*number);
  chance = other.chance;
  target = other.target;
}

void Value::merge(const Value& other) {
  for (std::size_t index = 0; index < members.size(); ++index)
    members[index].merge(other.members.size() == members.size() ? other.members[index] : other);
  sources |= other.sources;
  chain = std::max(chain, other.chain);
  if (number != other.number) number.reset();
  chance.reset();
}

} // namespace asterism::detail::features
