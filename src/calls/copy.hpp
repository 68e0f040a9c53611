// Copies a container as a call, so that the copy is made wherever the data is.
#pragma once

#include "src/memory/storage.hpp"

#include <asterism/detail/recipe.hpp>
#include <asterism/detail/selection.hpp>

#include <map>

namespace asterism::detail {

class CopyRecipes {
public:
  const Recipe& of(std::size_t element_bytes);

private:
  std::mutex mutex_;
  std::map<std::size_t, Recipe> by_element_bytes_;
};

CopyRecipes& copy_recipes();

// `shape` only guides the cut.
void submit_copy(const std::shared_ptr<Storage>& to, const std::shared_ptr<Storage>& from, const Shape& shape,
                 KindMask kinds);
// Of one dense part to another of its size, where the first was written.
void submit_copy(const Selection& to, const Selection& from);

} // namespace asterism::detail
