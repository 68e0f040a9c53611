#include "src/record/layouts.hpp"

#include "src/memory/shape.hpp"
#include "src/record/reach.hpp"

#include <climits>

namespace asterism::detail {
namespace {

std::string has_axes(int axes) { return "has " + std::to_string(axes) + (axes == 1 ? " axis" : " axes"); }

class RegionLayout {
public:
  RegionLayout(Call& call, std::size_t index, Geometry& geometry)
      : call_(call), index_(index), argument_(call.arguments[index]), options_(argument_.stencil), geometry_(geometry) {
  }

  void make() {
    const int along = call_.recipe->arguments[index_].along;
    const int axes = along == all_axes || options_.is_separable ? argument_.shape.rank : 1;
    if (options_.radius.count != axes && (!options_.is_separable || options_.radius.count != 1))
      refuse_region(has_axes(axes) + ", but .radius() gave " + std::to_string(options_.radius.count) + " radii");
    if (options_.edges != 1 && options_.edges != axes)
      refuse_region(has_axes(axes) + ", but .edge() gave " + std::to_string(options_.edges) + " modes");
    for (int given = 0; given < axes; ++given) {
      const int axis = axes == argument_.shape.rank ? given : along;
      const std::size_t radius = radius_of(given);
      const Edge edge = options_.edge[options_.edges == 1 ? 0 : static_cast<std::size_t>(given)];
      if (options_.is_separable && edge == Edge::Surrounding && axis == 0 && radius > 0)
        refuse_region("is separable(), and so cannot have Edge::Surrounding above and below");
      if (along == all_axes || along == axis) read_along(axis, radius, edge);
      // The first of two passes must write the rows that only the second leaves out.
      if (edge == Edge::None && (along != 1 || axis == 1)) leave_border(axis, radius);
    }
    geometry_.has_regions = true;
  }

private:
  [[noreturn]] void refuse_region(const std::string& why) const {
    refuse(call_,
           "the region of " + argument_label(call_, index_) + " (shape " + to_string(argument_.shape) + ") " + why);
  }

  [[nodiscard]] std::size_t radius_of(int given) const {
    const long long radius = options_.radius.values[options_.radius.count == 1 ? 0 : static_cast<std::size_t>(given)];
    if (radius < 0 || radius >= INT_MAX)
      refuse_region("has radius " + std::to_string(radius) + ", but a radius is from 0 to " +
                    std::to_string(INT_MAX - 1));
    return static_cast<std::size_t>(radius);
  }

  void read_along(int axis, std::size_t radius, Edge edge) {
    argument_.layout.radius[axis] = static_cast<int>(radius);
    argument_.layout.edge[axis] = static_cast<int>(edge);
    // Surrounded cells have no edge to test for.
    if (edge == Edge::Surrounding) check_surroundings(static_cast<std::size_t>(axis), radius);
    else geometry_.grid.margin[axis] = std::max(geometry_.grid.margin[axis], radius);
  }

  void check_surroundings(std::size_t axis, std::size_t radius) const {
    if (argument_.shape.size() == 0) return;
    const Progression own = indices_along(argument_, axis);
    const std::size_t before = own.first / own.step;
    const std::size_t after = (argument_.container.extent[axis] - 1 - own.last()) / own.step;
    if (radius > std::min(before, after))
      refuse_region("has Edge::Surrounding and radius " + std::to_string(radius) + " along axis " +
                    std::to_string(axis) + ", but its container (shape " + to_string(argument_.container) + ") has " +
                    std::to_string(before) + " cells before it and " + std::to_string(after) + " after");
  }

  void leave_border(int axis, std::size_t radius) {
    if (call_.recipe->pattern != Pattern::Map)
      refuse_region("has Edge::None, which needs an output to leave unwritten");
    Grid& grid = geometry_.grid;
    // Kernels take a cell that is clear of the margins to be clear of the border too.
    grid.margin[axis] = std::max(grid.margin[axis], radius);
    int& kept_border = call_.arguments[1].layout.radius[axis];
    if (call_.fills_border) kept_border = std::max(kept_border, static_cast<int>(radius));
    else grid.skipped[axis] = std::max(grid.skipped[axis], radius);
    geometry_.skips_border |= grid.skipped[axis] > 0;
  }

  Call& call_;
  std::size_t index_;
  Argument& argument_;
  const StencilOptions& options_;
  Geometry& geometry_;
};

void lay_out_pool(Call& call, std::size_t index, const Shape& output) {
  Argument& argument = call.arguments[index];
  const ForEachAxis& window = argument.pool.window;
  const ForEachAxis& stride = argument.pool.stride.count == 0 ? window : argument.pool.stride;
  const auto refuse_pool = [&](const std::string& why) {
    refuse(call, argument_label(call, index) + " (shape " + to_string(argument.shape) + ") " + why);
  };
  const int axes = argument.shape.rank;
  for (const auto& [name, numbers] : {std::pair(".window()", window), {".stride()", stride}}) {
    if (numbers.count != axes)
      refuse_pool(has_axes(axes) + ", but " + name + " gave " + std::to_string(numbers.count) + " numbers");
    if (std::ranges::min(std::span(numbers.values).first(static_cast<std::size_t>(axes))) < 1)
      refuse_pool(std::string("needs numbers of at least 1 in ") + name);
  }
  Shape windows{axes};
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(axes); ++axis) {
    const std::size_t extent = argument.shape.extent[axis];
    const auto width = static_cast<std::size_t>(window.values[axis]);
    // A longer step leaves one window too, and might overflow as a count of bytes.
    const std::size_t step = std::min(static_cast<std::size_t>(stride.values[axis]), std::max<std::size_t>(extent, 1));
    argument.layout.window[axis] = width;
    argument.layout.step[axis] = static_cast<long>(step);
    windows.extent[axis] = extent < width ? 0 : (extent - width) / step + 1;
  }
  if (windows != output)
    refuse_pool("has " + to_string(windows) + " windows, but the output has shape " + to_string(output));
}

} // namespace

void lay_out(Call& call, std::size_t index, Geometry& geometry) {
  Argument& argument = call.arguments[index];
  const ArgumentType& type = call.recipe->arguments[index];
  std::ranges::copy(argument.shape.extent, argument.layout.extent);
  argument.layout.step[0] = argument.step;
  if (type.is_block) std::ranges::copy(argument.strides, argument.layout.step);
  if (type.kind != ArgumentKind::Strided && !type.is_block && argument.first * type.element.bytes % wide_bytes != 0)
    geometry.grid.is_misaligned = 1;
  if (type.kind == ArgumentKind::Region) RegionLayout(call, index, geometry).make();
  if (type.kind == ArgumentKind::Pool) lay_out_pool(call, index, geometry.shape);
}

} // namespace asterism::detail
