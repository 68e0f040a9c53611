// Finds misuse before anything is submitted, and works out a call's index space.
#pragma once

#include <asterism/detail/call.hpp>

#include <algorithm>

namespace asterism::detail {

// Tasks are cut at places. These are the call's positions, unless it is a share of one or is cut by work.
struct Places {
  std::size_t first = 0;
  std::shared_ptr<const RowTable> rows{};

  [[nodiscard]] std::size_t position_at(std::size_t place) const {
    return rows ? rows->row_at(first + place) : first + place;
  }
  // They may lie within one row of a sparse matrix.
  [[nodiscard]] bool has_no_position(std::size_t from, std::size_t to) const {
    return position_at(from) == position_at(to);
  }
};

struct Geometry {
  Shape shape;     // of what is cut into tasks
  Shape positions; // at which the function is called. That is the same, except in a fold of lines
  Grid grid{};
  Places places{};
  bool has_regions = false;
  bool skips_border = false; // Edge::None leaves part of the output as it is
};

// Also fills in each argument's layout.
Geometry check_call(Call& call);
void narrow_to_share(const Call& call, Geometry& geometry);

// Like "argument 2", counting the output.
std::string argument_label(const Call& call, std::size_t index);

inline bool has_output(const Call& call) { return call.recipe->pattern != Pattern::Reduce; }

// Whether it has one element for each position of the call.
inline bool is_element_wise(const ArgumentType& type) {
  using enum ArgumentKind;
  if (type.per_entry) return false;
  return type.kind == Region || type.kind == Updated ||
         (type.along == all_axes &&
          (type.kind == Element || type.kind == Strided || type.kind == Index || type.kind == Kept));
}

// The axis of the call that a side of a pair, rows() or cols() follows. Otherwise all_axes.
int followed_axis(const ArgumentType& type, int rank_of_call);

// Among the call's function, its operator and those of its lazy arguments.
bool any_function(const Recipe& recipe, const auto& is_wanted) {
  return is_wanted(recipe.function) || is_wanted(recipe.op) ||
         std::ranges::any_of(recipe.arguments, [&](const ArgumentType& type) {
           return type.kind == ArgumentKind::Lazy && is_wanted(type.function);
         });
}

[[noreturn]] inline void refuse(const Call& call, const std::string& why) { refuse(call.skeleton, call.options, why); }

} // namespace asterism::detail
