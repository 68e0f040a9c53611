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
    settings_.grid = *launch.piece.grid;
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
    settings_.chunk = shape_.for_gpu ? gpu_tile(is_sorted ? 1 : shape_.batch) : cpu_chunk();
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
    settings_.chunk = shape_.for_gpu ? gpu::chunk_size(count_, gpu_tile(fold_loads)) : cpu_chunk();
    calls_.totals = chunks();
    add("fold", settings_, chunks());
    if (chunks() > 1) add("fold_totals", over_totals(chunks()), 1);
  }

  void scan() {
    settings_.chunk = shape_.for_gpu ? gpu::chunk_size(count_, shape_.threads * shape_.batch) : cpu_chunk();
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
    const gpu::LineLaunch plan = gpu::line_launch(settings_.grid, recipe_.are_pairs, count_, side_by_side);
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

  [[nodiscard]] std::size_t gpu_tile(std::size_t batch) const {
    return shape_.threads * (count_ < gpu::least_elements_to_batch ? 1 : batch);
  }

  [[nodiscard]] std::size_t cpu_chunk() const {
    const std::size_t chunk = divide_up(count_, std::min(cores_ * chunks_per_core, gpu::most_chunks));
    return round_up(std::max<std::size_t>(launch_.variant.stretched(chunk), 1), least_chunk);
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

} // namespace

KernelCalls kernel_calls(const KernelShape& shape, std::size_t cores, const Launch& launch) {
  return Sequence(shape, cores, launch).make();
}

void pass_parameters(const KernelCall& kernel, const Launch& launch, std::uintptr_t totals,
                     const std::function<void(const void*, std::size_t)>& pass) {
  const Recipe& recipe = *launch.call.recipe;
  const auto pass_value = [&](const auto& value) { pass(&value, sizeof value); };
  const auto pass_words = [&](const void* value, std::size_t bytes, std::size_t count) {
    std::vector<std::uint64_t> words(count);
    if (value != nullptr) std::memcpy(words.data(), value, bytes);
    pass(words.data(), count * sizeof(std::uint64_t));
  };
  const auto pass_state = [&](const FunctionInfo& function, const void* object) {
    if (const std::size_t bytes = state_bytes(function); bytes > 0) pass_words(object, bytes, words_for(bytes));
  };
  pass_value(totals);
  pass_value(kernel.settings);
  pass_words(kernel.settings.has_carry != 0 ? launch.body.carry_into(launch.piece.index) : nullptr, recipe.result.bytes,
             carry_words(recipe));
  for (std::size_t index = 0; index < recipe.arguments.size(); ++index) {
    const ArgumentKind kind = recipe.arguments[index].kind;
    const Argument& argument = launch.call.arguments[index];
    if (passes_buffer(kind)) {
      pass_value(launch.locations[index].slab);
      pass_value(launch.locations[index].offset);
    }
    if (layout_bytes(kind) > 0) pass(&argument.layout, layout_bytes(kind));
    const void* const value = kind == ArgumentKind::Value ? launch.piece.data[index] : argument.value.data();
    if (passes_value(kind)) pass_words(value, argument.value.size(), words_for(argument.value.size()));
    pass_state(recipe.arguments[index].function, launch.piece.data[index]);
  }
  pass_state(recipe.function, launch.body.functions()[0]);
  pass_state(recipe.op, launch.body.functions()[1]);
}

std::size_t parameter_bytes(const Recipe& recipe) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::size_t bytes = word + sizeof(KernelSettings) + carry_words(recipe) * word;
  for (const ArgumentType& type : recipe.arguments) {
    if (passes_buffer(type.kind)) bytes += 2 * word;
    bytes += layout_bytes(type.kind);
    if (passes_value(type.kind)) bytes += words_for(type.element.bytes) * word;
    bytes += words_for(state_bytes(type.function)) * word;
  }
  return bytes + (words_for(state_bytes(recipe.function)) + words_for(state_bytes(recipe.op))) * word;
}

} // namespace asterism::detail::portable
