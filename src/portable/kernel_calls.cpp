#include "src/portable/kernel_calls.hpp"

#include "src/portable/glue.hpp"

#include <asterism/codelets/opencl/tuning.hpp>

#include <cstring>

namespace asterism::detail::portable {
namespace {

class Sequence {
public:
  Sequence(const KernelShape& shape, std::size_t cores, const Launch& launch)
      : shape_(shape), cores_(cores), launch_(launch), recipe_(*launch.call.recipe),
        count_(launch.piece.last - launch.piece.first) {
    settings_.grid = launch.fused != nullptr ? launch.fused->grid : *launch.piece.grid;
    settings_.first = launch.piece.first;
    settings_.last = launch.piece.last;
    settings_.commutative = launch.body.is_commutative() ? 1 : 0;
  }

  KernelCalls make() && {
    if (recipe_.pattern == Pattern::Map) shape_.for_gpu&& shape_.is_stencil ? stencil() : map();
    else if (recipe_.pattern == Pattern::Lines) lines();
    else if (recipe_.pattern == Pattern::Segments) segments();
    else launch_.pass == Pass::Fold ? fold() : scan();
    return std::move(calls_);
  }

private:
  void add(const char* name, const KernelSettings& settings, std::size_t groups) {
    calls_.in_order.push_back({name, settings, groups, shape_.threads});
  }

  void map() {
    const bool is_sorted = sorts_rows(recipe_, shape_);
    settings_.chunk = shape_.for_gpu ? gpu_tile(count_, is_sorted ? 1 : shape_.batch) : cpu_chunk(count_);
    add(is_sorted ? "map_rows" : "map", settings_, chunks());
  }

  void stencil() {
    const Grid& grid = settings_.grid;
    settings_.tiling = gpu::stencil_tiling(grid, recipe_.rank, count_,
                                           {static_cast<int>(shape_.batch), static_cast<int>(shape_.width)},
                                           shape_.threads, launch_.variant);
    settings_.first /= grid.plane(recipe_.rank);
    settings_.last /= grid.plane(recipe_.rank);
    settings_.margins_fit = grid.margins_fit(recipe_.rank) ? 1 : 0;
    add("stencil", settings_, settings_.tiling.blocks);
  }

  void fold() {
    settings_.chunk = fold_chunk(count_);
    calls_.totals = chunks();
    add("fold", settings_, chunks());
    if (chunks() > 1) add("fold_totals", over_totals(chunks()), 1);
  }

  void scan() {
    settings_.chunk = shape_.for_gpu ? gpu::chunk_size(count_, shape_.threads * shape_.batch) : cpu_chunk(count_);
    calls_.totals = chunks();
    if (chunks() > 1) {
      add("fold", settings_, chunks() - 1);
      add("scan_totals", over_totals(chunks() - 1), 1);
    }
    take_carry();
    settings_.exclusive = launch_.call.exclusive ? 1 : 0;
    add("scan", settings_, chunks());
  }

  void lines() {
    const std::size_t side_by_side = line_threads(shape_);
    const gpu::LineLaunch plan = launch_.fused != nullptr
                                     ? fused_line()
                                     : gpu::line_launch(settings_.grid, recipe_.are_pairs, count_, side_by_side);
    settings_.chunk = plan.part;
    settings_.parts = plan.parts;
    take_carry();
    if (plan.along) {
      const Grid& grid = settings_.grid;
      const std::size_t left = grid.plane(recipe_.rank) * grid.extent[0] - (settings_.last - 1) * grid.line_length;
      add("along", settings_, (count_ - 1) * plan.parts + divide_up(std::min(left, grid.line_length), plan.part));
    } else {
      calls_.in_order.push_back({"across", settings_, divide_up(count_, side_by_side) * plan.parts, side_by_side});
    }
    if (plan.parts == 1) return;
    calls_.totals = count_ * plan.parts;
    add("join_parts", settings_, count_);
  }

  // Its maps may be costly, so it is spread over the device as they would be.
  [[nodiscard]] gpu::LineLaunch fused_line() const {
    const std::size_t length = settings_.grid.line_length;
    const std::size_t part = fold_chunk(length);
    return {true, part, divide_up(length, part)};
  }

  void segments() {
    take_carry();
    if (!folds_chunks(recipe_, shape_)) {
      settings_.chunk = shape_.for_gpu ? 1 : divide_up(count_, cores_ * chunks_per_core * chunks_per_core);
      return add("whole_rows", settings_, divide_up(chunks(), shape_.threads));
    }
    const ChunkRange range = launch_.call.arguments[recipe_.outputs].rows->chunks_of(settings_.first, settings_.last);
    settings_.chunk = range.first;
    settings_.parts = range.last - range.first;
    // A part also says whether it is empty.
    calls_.totals = 2 * settings_.parts;
    add("row_chunks", settings_, settings_.parts);
    if (range.has_parts) add("join_row_parts", settings_, divide_up(settings_.parts, shape_.threads));
  }

  void take_carry() { settings_.has_carry = launch_.body.carry_into(launch_.piece.index) != nullptr ? 1 : 0; }

  [[nodiscard]] std::size_t gpu_tile(std::size_t count, std::size_t batch) const {
    return shape_.threads * (count < gpu::least_elements_to_batch ? 1 : batch);
  }

  [[nodiscard]] std::size_t cpu_chunk(std::size_t count) const {
    const std::size_t chunk = divide_up(count, std::min(cores_ * chunks_per_core, gpu::most_chunks));
    return round_up(std::max<std::size_t>(launch_.variant.stretched(chunk), 1), least_chunk);
  }

  [[nodiscard]] std::size_t fold_chunk(std::size_t count) const {
    return shape_.for_gpu ? gpu::chunk_size(count, gpu_tile(count, fold_loads)) : cpu_chunk(count);
  }

  [[nodiscard]] std::size_t chunks() const { return divide_up(count_, settings_.chunk); }

  [[nodiscard]] KernelSettings over_totals(std::size_t count) const {
    KernelSettings settings = settings_;
    settings.first = 0;
    settings.last = settings.chunk = count;
    return settings;
  }

  const KernelShape& shape_;
  std::size_t cores_;
  const Launch& launch_;
  const Recipe& recipe_;
  std::size_t count_;
  KernelSettings settings_{};
  KernelCalls calls_;
};

class Parameters {
public:
  explicit Parameters(const PassBytes& pass) : pass_(pass) {}

  void add(const auto& value) { pass_(&value, sizeof value); }

  void add_words(const void* value, std::size_t bytes, std::size_t count) {
    words_.assign(count, 0);
    if (value != nullptr) std::memcpy(words_.data(), value, bytes);
    pass_(words_.data(), count * sizeof(std::uint64_t));
  }

  void add_buffer(const Location& location) {
    add(location.slab);
    add(location.offset);
  }

  // With no locations, it leaves out the buffers and layouts.
  void add_call(const FusedLaunch::Member& member, std::span<const Location> locations) {
    const Recipe& recipe = *member.call.recipe;
    for (std::size_t index = 0; index < recipe.arguments.size(); ++index) {
      const ArgumentKind kind = recipe.arguments[index].kind;
      const Argument& argument = member.call.arguments[index];
      if (!locations.empty() && passes_buffer(kind)) add_buffer(locations[index]);
      if (!locations.empty() && layout_bytes(kind) > 0) pass_(&argument.layout, layout_bytes(kind));
      const void* const value = kind == ArgumentKind::Value ? member.data[index] : argument.value.data();
      if (passes_value(kind)) add_words(value, argument.value.size(), words_for(argument.value.size()));
      add_state(recipe.arguments[index].function, member.data[index]);
    }
    add_state(recipe.function, member.body.functions()[0]);
    add_state(recipe.op, member.body.functions()[1]);
  }

private:
  void add_state(const FunctionInfo& function, const void* object) {
    if (const std::size_t bytes = state_bytes(function); bytes > 0) add_words(object, bytes, words_for(bytes));
  }

  const PassBytes& pass_;
  std::vector<std::uint64_t> words_;
};

} // namespace

KernelCalls kernel_calls(const KernelShape& shape, std::size_t cores, const Launch& launch) {
  return Sequence(shape, cores, launch).make();
}

void pass_parameters(const KernelCall& kernel, const Launch& launch, std::uintptr_t totals, const PassBytes& pass) {
  const Recipe& recipe = *launch.call.recipe;
  Parameters parameters(pass);
  parameters.add(totals);
  parameters.add(kernel.settings);
  parameters.add_words(kernel.settings.has_carry != 0 ? launch.body.carry_into(launch.piece.index) : nullptr,
                       recipe.result.bytes, carry_words(recipe));
  if (launch.fused == nullptr)
    return parameters.add_call({launch.call, launch.body, launch.piece.data}, launch.locations);
  for (const Location& buffer : launch.locations) parameters.add_buffer(buffer);
  parameters.add(std::uint64_t{0});
  for (const FusedLaunch::Member& member : launch.fused->members) parameters.add_call(member, {});
}

std::size_t parameter_bytes(const Recipe& recipe) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::size_t bytes = word + sizeof(KernelSettings) + carry_words(recipe) * word + value_bytes(recipe);
  for (const ArgumentType& type : recipe.arguments)
    bytes += (passes_buffer(type.kind) ? 2 * word : 0) + layout_bytes(type.kind);
  return bytes;
}

} // namespace asterism::detail::portable
