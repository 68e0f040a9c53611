#include "src/features/call_features.hpp"

#include "src/features/outline.hpp"
#include "src/features/reader.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace asterism::detail {
namespace {

using namespace features;
using Kind = ArgumentKind;

// Neither at an edge, nor a round number.
constexpr double typical_place = 0.4813;
// A lazy side of a pair is computed once for about so many.
constexpr double pairs_for_each_side = 32;

double real(std::size_t count) { return static_cast<double>(count); }

Value named(const char* name, Value value) {
  value.name = name;
  return value;
}

Value size_named(const char* name, std::size_t size) {
  return named(name, known(real(size), from_uniforms, Number::Long));
}

template <class T>
Value list_named(const char* name, std::span<const T> sizes, Number type) {
  Value list{.type = type, .sources = from_uniforms, .name = name, .is_array = true};
  for (const T size : sizes)
    list.members.push_back(
        named(std::to_string(list.members.size()).c_str(), known(static_cast<double>(size), from_uniforms, type)));
  return list;
}

Value position_along(std::size_t extent) {
  return known(std::floor(typical_place * real(extent)), from_position, Number::Long);
}

class CallReader {
public:
  CallReader(const Call& call, const Grid& grid)
      : call_(call), recipe_(*call.recipe), grid_(grid), tally_(recipe_.rank), reader_(tally_), next_(recipe_.outputs) {
  }

  Features read() && {
    Features& features = tally_.features;
    if (recipe_.pattern == Pattern::Custom) throw Unknowable{"a Call's bodies have no portable text"};
    features.skeleton = skeleton();
    if (recipe_.pattern == Pattern::Lines) tally_.weight = features.positions = real(call_.line_length);
    if (recipe_.pattern == Pattern::Segments) skip_sparse_parts();
    std::vector<Value> values;
    while (next_ < recipe_.arguments.size())
      if (recipe_.arguments[next_].kind == Kind::Kept) ++next_;
      else values.push_back(next_value());
    if (recipe_.pattern != Pattern::Copy) apply(recipe_.function, call_.body->functions()[0], values);
    if (recipe_.pattern != Pattern::Map && recipe_.pattern != Pattern::Copy) join();
    tally_.weigh_unrolling();
    count_bytes();
    return features;
  }

private:
  [[nodiscard]] Skeleton skeleton() const {
    switch (recipe_.pattern) {
    case Pattern::Reduce: return Skeleton::Reduce;
    case Pattern::Scan: return Skeleton::Scan;
    case Pattern::Segments: return Skeleton::Sparse;
    case Pattern::Lines:
      return recipe_.are_pairs ? Skeleton::Pairs : recipe_.walk == Walk::Cols ? Skeleton::Cols : Skeleton::Rows;
    default:
      return std::ranges::count(recipe_.arguments, Kind::Region, &ArgumentType::kind) > 0 ? Skeleton::Stencil
                                                                                          : Skeleton::Map;
    }
  }

  // The offsets, the chunks, and the two lazy arguments that choose rows and entries.
  void skip_sparse_parts() {
    for (std::size_t owed = 4; owed > 0; --owed) owed += recipe_.arguments[next_++].operands;
    tally_.forbid_vectors();
  }

  void join() {
    Value total = value_of(recipe_.result, from_data);
    const Value operand = total;
    const bool is_ordered = recipe_.pattern == Pattern::Reduce && !call_.body->is_commutative();
    if (is_ordered) total.for_each([](Value& part) { part.chain = 0; });
    double longest = 0;
    apply(recipe_.op, call_.body->functions()[1], {total, operand}).for_each([&](const Value& part) {
      longest = std::max(longest, part.chain);
    });
    tally_.count(Operation::Chain, longest);
    if (is_ordered) tally_.forbid_vectors();
  }

  Value apply(const FunctionInfo& function, const void* object, const std::vector<Value>& values) {
    switch (function.kind) {
    case FunctionKind::Identity: return values.at(0);
    case FunctionKind::Formula: return reader_.apply_formula(function.formula, values);
    case FunctionKind::Portable: return reader_.call(*function.definition, values);
    case FunctionKind::Translated: return read_outline(tally_, *function.translation, object, values);
    case FunctionKind::Lambda: throw Unknowable{"a lambda has no portable text"};
    case FunctionKind::Plain: throw Unknowable{"a plain callable has no portable text"};
    default: return tally_.binary(function.kind == FunctionKind::Multiplies ? "*" : "+", values.at(0), values.at(1));
    }
  }

  // What the user's function receives for the next argument.
  Value next_value() {
    const ArgumentType& type = recipe_.arguments[next_];
    const Argument& argument = call_.arguments[next_++];
    switch (type.kind) {
    case Kind::Lazy: return computed(type, argument);
    case Kind::Value: return value_in(type.element, argument.value.data(), from_uniforms);
    case Kind::Scalar: return value_of(type.element, from_uniforms);
    case Kind::Place: return position_along(grid_.size(recipe_.rank));
    case Kind::Index: return index(type, argument);
    case Kind::Element:
    case Kind::Strided: return value_of(type.element, from_data);
    case Kind::Offsets: throw Unknowable{"it loops over the rows of a sparse matrix"};
    case Kind::Shared:
    case Kind::Updated: throw Unknowable{"it writes at places that data decides"};
    default: return accessor(type, argument);
    }
  }

  Value computed(const ArgumentType& type, const Argument& argument) {
    if (type.is_closure) throw Unknowable{"it passes a function to another"};
    std::vector<Value> operands(type.operands);
    for (Value& operand : operands) operand = next_value();
    const bool is_side = recipe_.are_pairs && type.along != all_axes;
    const Temporarily weight(tally_.weight, tally_.weight / (is_side ? pairs_for_each_side : 1));
    const bool vectorised = tally_.features.vectorises;
    Value made = value_of(type.element, 0);
    made.take(apply(type.function, argument.function.get(), operands));
    if (is_side) tally_.features.vectorises = vectorised;
    return made;
  }

  static Value index(const ArgumentType& type, const Argument& argument) {
    if (type.rank == 1) return position_along(argument.shape.extent[0]);
    const auto names = type.rank == 2 ? std::array{"row", "col", "", ""} : std::array{"i", "j", "k", "l"};
    Value made{.sources = from_position};
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(type.rank); ++axis)
      made.members.push_back(named(names[axis], position_along(argument.shape.extent[axis])));
    return made;
  }

  static Value accessor(const ArgumentType& type, const Argument& argument) {
    const Shape& shape = argument.shape;
    const auto axes = static_cast<std::size_t>(shape.rank);
    const Layout& layout = argument.layout;
    Value made{.access = Access{type.kind, real(shape.size() * type.element.bytes), type.element}};
    made.members.push_back(named("data", made));
    if (type.kind == Kind::Region) {
      const auto radii = std::span(layout.radius);
      made.members.push_back(list_named<int>(
          "radius", type.along == all_axes ? radii : radii.subspan(static_cast<std::size_t>(type.along), 1),
          Number::Integer));
      return made;
    }
    const auto extents = std::span(type.kind == Kind::Pool ? layout.window : layout.extent).first(axes);
    std::size_t size = 1;
    for (const std::size_t extent : extents) size *= extent;
    if (type.kind == Kind::Rows || type.kind == Kind::Cols) size = type.kind == Kind::Rows ? extents[1] : extents[0];
    made.members.insert(made.members.end(),
                        {size_named("size", size), size_named("rows", extents.front()),
                         size_named("cols", extents.back()), list_named<std::size_t>("extent", extents, Number::Long)});
    return made;
  }

  // Each container passes through once.
  void count_bytes() {
    std::set<std::tuple<const Storage*, std::size_t, bool>> seen;
    for (std::size_t index = 0; index < call_.arguments.size(); ++index) {
      const Argument& argument = call_.arguments[index];
      const ArgumentType& type = recipe_.arguments[index];
      if (!argument.storage || !seen.emplace(argument.storage.get(), argument.first, type.written).second) continue;
      constexpr std::size_t cache_line = 64;
      const std::size_t stride = type.element.bytes * static_cast<std::size_t>(std::abs(argument.step));
      (type.written ? tally_.features.bytes_written : tally_.features.bytes_read) +=
          real(argument.shape.size() * std::max(type.element.bytes, std::min(stride, cache_line))) / elements();
    }
  }

  [[nodiscard]] double elements() const {
    const auto sparse =
        std::ranges::find_if(call_.arguments, [](const Argument& argument) { return argument.rows != nullptr; });
    if (recipe_.pattern == Pattern::Segments) return real(sparse->rows->work());
    return real(recipe_.pattern == Pattern::Lines ? call_.arguments[0].shape.size()
                                                  : grid_.plane(recipe_.rank) * grid_.extent[0]);
  }

  const Call& call_;
  const Recipe& recipe_;
  const Grid& grid_;
  Tally tally_;
  Reader reader_;
  std::size_t next_;
};

} // namespace

FeaturesOrWhyNot features_of(const Call& call, const Grid& grid) {
  try {
    return CallReader(call, grid).read();
  } catch (const Unknowable& unknowable) {
    return unknowable.why;
  }
}

} // namespace asterism::detail
