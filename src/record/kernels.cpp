#include "src/record/kernels.hpp"

#include "src/cuda/backend.hpp"
#include "src/record/signature.hpp"

#include <asterism/error.hpp>

namespace asterism::detail {
namespace {

// How long a kernel must have run, over all runs of the program, before others are tried.
constexpr double worth_trying_others = 0.01;
constexpr double worth_building_others = 5;

Kernel build_for_device(const Signature& signature, const Team& team, Trials trials, std::size_t forced_variant) {
  const int worker = team.workers.front();
  const bool is_opencl = team.kind == Device::OpenCl;
  const Grid& grid = signature.geometry.grid;
  const Recipe& recipe = *signature.call.recipe;
  const bool has_kernels = recipe.pattern != Pattern::Copy && recipe.pattern != Pattern::Custom;
  if (!is_opencl && has_kernels && (signature.call.options.reproducible || !recipe.has_cuda_kernels))
    return {.cuda_program = &cuda::build_from_source(recipe, grid, worker)};
  opencl::Program& program = signature.instance->opencl_program();
  const opencl::Variants variants =
      is_opencl ? opencl::variants(program, worker) : opencl::Variants{cuda::variants(recipe)};
  Kernel kernel{.variants = variants.all.size()};
  const double worthwhile = trials == Trials::None ? HUGE_VAL
                            : variants.need_builds ? worth_building_others
                                                   : worth_trying_others;
  if (forced_variant != 0) kernel.pick.variant = forced_variant % kernel.variants;
  else if (kernel.variants > 1)
    kernel.pick = signature.instance->with_model([&](StoredModel& model) {
      return model.kernel_choice(signature.setting_on(team), real(signature.placement.workload.elements))
          .pick(kernel.variants, worthwhile);
    });
  kernel.variant = variants.all[kernel.pick.variant];
  if (is_opencl) kernel.opencl_program = &opencl::build(program, grid, worker, kernel.variant);
  return kernel;
}

} // namespace

Kernel build_kernel(const Signature& signature, const Team& team, Trials trials, std::size_t forced_variant) {
  try {
    return team.kind == Device::Cpu ? Kernel{} : build_for_device(signature, team, trials, forced_variant);
  } catch (const Error& error) {
    refuse(signature.call, error.what());
  }
}

Kernel pick_kernel(const Signature& signature, const Team& team, Trials trials, std::size_t forced_variant) {
  try {
    return build_kernel(signature, team, trials, forced_variant);
  } catch (const Error&) {
    return signature.kernels[signature.index_of(team)];
  }
}

} // namespace asterism::detail
