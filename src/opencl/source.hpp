// Assembles the OpenCL source of one instance of a skeleton for one shape of device.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/detail/recipe.hpp>

#include <string>

namespace asterism::detail::opencl {

// GPUs want many threads that read side by side. CPUs want few, each with a long loop.
struct KernelShape {
  bool for_gpu;
  bool has_regions;
  std::size_t threads; // of a work-group
  std::size_t batch;   // the elements of one thread in a GPU's map or scan, or the depth of its stencil tile
  std::size_t width;   // of that tile

  auto operator<=>(const KernelShape&) const = default;
};

KernelShape kernel_shape(const Recipe& recipe, const Grid& grid, bool for_gpu, const gpu::Variant& variant,
                         std::size_t most_threads);

// Each kernel takes, after those of source.cl, these parameters for each argument of the call, in order:
inline bool passes_buffer(ArgumentKind kind) { return kind != ArgumentKind::Index && kind != ArgumentKind::Value; }
inline bool passes_layout(ArgumentKind kind) { return passes_buffer(kind) && kind != ArgumentKind::Element; }
inline bool passes_value(ArgumentKind kind) { return kind == ArgumentKind::Value || kind == ArgumentKind::Region; }

// Values travel as 64-bit words, since a kernel parameter can be neither a bool nor a struct with one.
std::size_t words_for(std::size_t bytes);
std::size_t carry_words(const Recipe& recipe);

std::string assemble_source(const Recipe& recipe, const KernelShape& shape);

} // namespace asterism::detail::opencl
