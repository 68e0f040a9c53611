// Queues the kernels of one task.
#include "src/opencl/program.hpp"
#include "src/opencl/worker_memory.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/opencl/tuning.hpp>

#include <cstring>

namespace asterism::detail::opencl {
namespace {

// ast_settings in grid.cl.
struct KernelSettings {
  Grid grid;
  cl_ulong first, last, chunk;
  cl_long out_offset;
  gpu::StencilTiling tiling;
  cl_int margins_fit, commutative, has_carry, exclusive;
};

cl_mem buffer_of(const Location& location) {
  return reinterpret_cast<cl_mem>(location.slab); // NOLINT(performance-no-int-to-ptr)
}

class Launcher {
public:
  Launcher(const BuiltProgram& program, const Launch& launch)
      : program_(program), launch_(launch), recipe_(*launch.call.recipe),
        count_(launch.piece.last - launch.piece.first) {
    settings_.grid = *launch.piece.grid;
    settings_.first = launch.piece.first;
    settings_.last = launch.piece.last;
    settings_.out_offset = launch.output.offset;
    settings_.commutative = static_cast<cl_int>(launch.call.options.commutative);
  }

  void run() {
    if (recipe_.pattern == Pattern::Copy) return copy();
    if (recipe_.pattern == Pattern::Map)
      return program_.shape.for_gpu && program_.shape.has_regions ? stencil() : map();
    totals_ = worker_scratch(program_.device, gpu::most_chunks * recipe_.result.bytes);
    launch_.pass == Pass::Fold ? fold() : scan();
  }

private:
  void copy() const {
    const auto start = [&](const Location& location) {
      return static_cast<std::size_t>(location.offset) + launch_.piece.first * recipe_.result.bytes;
    };
    check(clEnqueueCopyBuffer(program_.device.queue, buffer_of(launch_.inputs[0]), buffer_of(launch_.output),
                              start(launch_.inputs[0]), start(launch_.output), count_ * recipe_.result.bytes, 0,
                              nullptr, nullptr),
          "copying a container");
  }

  void map() {
    settings_.chunk = program_.shape.for_gpu ? gpu_tile(program_.shape.batch) : cpu_chunk();
    enqueue("map", settings_, chunks());
  }

  void stencil() {
    const Grid& grid = settings_.grid;
    const KernelShape& shape = program_.shape;
    settings_.tiling =
        gpu::stencil_tiling(grid, recipe_.rank, count_, {static_cast<int>(shape.batch), static_cast<int>(shape.width)},
                            shape.threads, launch_.variant);
    settings_.first /= grid.plane(recipe_.rank);
    settings_.last /= grid.plane(recipe_.rank);
    settings_.margins_fit = static_cast<cl_int>(grid.margins_fit(recipe_.rank));
    enqueue("stencil", settings_, settings_.tiling.blocks);
  }

  void fold() {
    settings_.chunk = program_.shape.for_gpu ? gpu::chunk_size(count_, gpu_tile(fold_loads)) : cpu_chunk();
    enqueue("fold", settings_, chunks());
    if (chunks() > 1) enqueue("fold_totals", over_totals(chunks()), 1);
    check(clEnqueueReadBuffer(program_.device.queue, totals_, CL_FALSE, 0, recipe_.result.bytes, launch_.total, 0,
                              nullptr, nullptr),
          "reading a total");
  }

  void scan() {
    const KernelShape& shape = program_.shape;
    settings_.chunk = shape.for_gpu ? gpu::chunk_size(count_, shape.threads * shape.batch) : cpu_chunk();
    if (chunks() > 1) {
      enqueue("fold", settings_, chunks() - 1);
      enqueue("scan_totals", over_totals(chunks() - 1), 1);
    }
    carry_ = launch_.call.body->carry_into(launch_.piece.index);
    settings_.has_carry = static_cast<cl_int>(carry_ != nullptr);
    settings_.exclusive = static_cast<cl_int>(launch_.call.exclusive);
    enqueue("scan", settings_, chunks());
  }

  [[nodiscard]] std::size_t gpu_tile(std::size_t batch) const {
    return program_.shape.threads * (count_ < gpu::least_elements_to_batch ? 1 : batch);
  }

  [[nodiscard]] std::size_t cpu_chunk() const {
    const std::size_t chunk = divide_up(count_, std::min(program_.cores * chunks_per_core, gpu::most_chunks));
    return round_up(std::max<std::size_t>(launch_.variant.stretched(chunk), 1), least_chunk);
  }

  [[nodiscard]] std::size_t chunks() const { return divide_up(count_, settings_.chunk); }

  [[nodiscard]] KernelSettings over_totals(std::size_t count) const {
    KernelSettings settings = settings_;
    settings.first = 0;
    settings.last = settings.chunk = count;
    return settings;
  }

  void enqueue(std::string_view name, const KernelSettings& settings, std::size_t groups) const {
    cl_kernel kernel = program_.kernels.find(name)->second;
    cl_uint next = 0;
    const auto pass_bytes = [&](const void* bytes, std::size_t size) {
      check(clSetKernelArg(kernel, next++, size, bytes), "passing an argument");
    };
    const auto pass = [&]<class T>(const T& value) {
      pass_bytes(static_cast<const void*>(&value), sizeof(T)); // NOLINT(bugprone-sizeof-expression): a cl_mem too
    };
    const auto pass_words = [&](const void* value, std::size_t bytes, std::size_t count) {
      std::vector<cl_ulong> words(count);
      if (value != nullptr) std::memcpy(words.data(), value, bytes);
      pass_bytes(words.data(), count * sizeof(cl_ulong));
    };
    pass(buffer_of(launch_.output));
    pass(totals_);
    pass(settings);
    pass_words(carry_, recipe_.result.bytes, carry_words(recipe_));
    for (std::size_t index = 0; index < recipe_.arguments.size(); ++index) {
      const ArgumentKind kind = recipe_.arguments[index].kind;
      const Argument& argument = launch_.call.arguments[index];
      if (passes_buffer(kind)) {
        pass(buffer_of(launch_.inputs[index]));
        pass(launch_.inputs[index].offset);
      }
      if (passes_layout(kind)) pass(argument.layout);
      if (passes_value(kind))
        pass_words(argument.value.data(), argument.value.size(), words_for(argument.value.size()));
    }
    const std::size_t threads = groups * program_.shape.threads;
    check(clEnqueueNDRangeKernel(program_.device.queue, kernel, 1, nullptr, &threads, &program_.shape.threads, 0,
                                 nullptr, nullptr),
          "launching a kernel");
  }

  const BuiltProgram& program_;
  const Launch& launch_;
  const Recipe& recipe_;
  std::size_t count_;
  KernelSettings settings_{};
  cl_mem totals_ = nullptr;
  const void* carry_ = nullptr;
};

} // namespace

void launch(const BuiltProgram& program, const Launch& launch) { Launcher(program, launch).run(); }

void wait_for_kernels() { check(clFinish(ClDevice(starpu_worker_get_id()).queue), "running a kernel"); }

} // namespace asterism::detail::opencl
