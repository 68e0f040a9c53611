#include "src/opencl/program.hpp"

#include "src/portable/build_errors.hpp"
#include "src/portable/cache.hpp"
#include "src/portable/parameters.hpp"
#include "src/runtime/variables.hpp"

#include <asterism/error.hpp>

#include <algorithm>

namespace asterism::detail::opencl {
namespace {

using OwnedProgram = std::unique_ptr<std::remove_pointer_t<cl_program>, decltype(&clReleaseProgram)>;

bool wants_gpu_kernels(const ClDevice& device) {
  const std::string choice = variable("ASTERISM_OPENCL_KERNELS");
  return choice.empty() ? !device.is_cpu() : choice == "gpu";
}

std::string build_options(const ClDevice& device) {
  const bool rounds_exactly =
      (device.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return rounds_exactly ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
}

std::string build_log(cl_program program, const ClDevice& device) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.data();
}

OwnedProgram from_source(const ClDevice& device, const std::string& source, const std::string& options) {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  OwnedProgram program(clCreateProgramWithSource(device.context, 1, &text, nullptr, &status), clReleaseProgram);
  check(status, "making a program");
  status = clBuildProgram(program.get(), 1, &device.id, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE)
    portable::throw_build_error("the OpenCL build", source, build_log(program.get(), device));
  check(status, "building a program");
  return program;
}

OwnedProgram from_binary(const ClDevice& device, const std::string& binary, const std::string& options) {
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  OwnedProgram program(clCreateProgramWithBinary(device.context, 1, &device.id, &size, &bytes, nullptr, nullptr),
                       clReleaseProgram);
  if (program && clBuildProgram(program.get(), 1, &device.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    program.reset();
  return program;
}

std::string binary_of(cl_program program) {
  std::size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr), "sizing a built program");
  std::string binary(size, '\0');
  char* bytes = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes), nullptr),
        "reading a built program");
  return binary;
}

// Null only if it is not there and may not be compiled.
OwnedProgram through_cache(const ClDevice& device, const std::string& source, portable::Compiling compiling) {
  const std::string options = build_options(device);
  const std::string key = device.identity() + options + "\n" + portable::without_origins(source);
  if (const auto binary = portable::load_binary(key))
    if (OwnedProgram program = from_binary(device, *binary, options)) return program;
  if (compiling == portable::Compiling::Forbidden) return {nullptr, clReleaseProgram};
  OwnedProgram program = from_source(device, source, options);
  portable::store_binary(key, binary_of(program.get()));
  return program;
}

BuiltProgram without_kernels(const ClDevice& device, const portable::KernelShape& shape) {
  return {device, shape, device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), {}};
}

// The kernels keep the program alive, and are themselves kept until exit.
BuiltProgram kernels_of(const OwnedProgram& program, const ClDevice& device, const portable::KernelShape& shape) {
  BuiltProgram built = without_kernels(device, shape);
  if (!program) return built;
  std::array<cl_kernel, 8> kernels{};
  cl_uint count = 0;
  check(clCreateKernelsInProgram(program.get(), kernels.size(), kernels.data(), &count), "making kernels");
  for (cl_kernel kernel : std::span(kernels).first(count)) {
    std::array<char, 64> name{};
    check(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr), "naming a kernel");
    built.kernels.emplace(name.data(), kernel);
  }
  return built;
}

bool fits_local_memory(const BuiltProgram& built) {
  return std::ranges::all_of(built.kernels, [&](const auto& named) {
    cl_ulong bytes = 0;
    check(clGetKernelWorkGroupInfo(named.second, built.device.id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                   nullptr),
          "sizing a kernel's local memory");
    return bytes <= built.device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  });
}

// A device may have as little as 32 kB of local memory. What a kernel takes of it goes with its threads.
BuiltProgram build_to_fit(const ClDevice& device, const auto& recipe, portable::KernelShape shape,
                          portable::Compiling compiling) {
  for (;; shape.threads /= 2) {
    BuiltProgram built =
        kernels_of(through_cache(device, portable::assemble_source(recipe, shape), compiling), device, shape);
    if (!shape.for_gpu || fits_local_memory(built)) return built;
    for (const auto& [name, kernel] : built.kernels) clReleaseKernel(kernel);
    if (shape.threads == 1) throw Error("its kernels need more local memory than the OpenCL device has");
  }
}

BuiltProgram build_for(const ClDevice& device, const Recipe& recipe, const portable::KernelShape& shape) {
  if (recipe.pattern == Pattern::Copy || recipe.pattern == Pattern::Custom) return without_kernels(device, shape);
  const auto room = device.info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE);
  // A CPU's driver names a limit that it does not have.
  if (!device.is_cpu() && portable::parameter_bytes(recipe) > room)
    throw Error("the kernel's parameters take " + std::to_string(portable::parameter_bytes(recipe)) +
                " bytes, but the OpenCL device allows " + std::to_string(room) + "; pass large values with whole()");
  return build_to_fit(device, recipe, shape, portable::Compiling::Allowed);
}

} // namespace

Program::OnDevice::OnDevice(int worker)
    : device(worker), for_gpu(wants_gpu_kernels(device)),
      most_threads(device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)) {}

Variants Program::variants(int worker) {
  static constexpr std::array<gpu::Variant, 4> on_gpus{{{}, {.wide = false}, {.threads = 128}, {.threads = 64}}};
  static constexpr std::array<gpu::Variant, 3> on_cpus{{{}, {.stretch = -2}, {.stretch = 2}}};
  if (recipe_->pattern != Pattern::Map) return {std::span(on_cpus).first(1), false};
  const std::lock_guard lock(mutex_);
  return on(worker).for_gpu ? Variants{on_gpus, true} : Variants{on_cpus, false};
}

const BuiltProgram& Program::build(const Grid& grid, int worker, const gpu::Variant& variant) {
  const std::lock_guard lock(mutex_);
  OnDevice& here = on(worker);
  const portable::KernelShape shape = portable::kernel_shape(*recipe_, grid, here.for_gpu, variant, here.most_threads);
  const auto found = here.built.find(shape);
  if (found != here.built.end()) return found->second;
  if (here.refused.contains(shape)) throw Error(here.refused.at(shape));
  try {
    return here.built.emplace(shape, build_for(here.device, *recipe_, shape)).first->second;
  } catch (const Error& error) {
    here.refused.emplace(shape, error.what());
    throw;
  }
}

std::shared_ptr<Program> make_program(const Recipe& recipe) { return std::make_shared<Program>(recipe); }

Variants variants(Program& program, int worker) { return program.variants(worker); }

const BuiltProgram& build(Program& program, const Grid& grid, int worker, const gpu::Variant& variant) {
  return program.build(grid, worker, variant);
}

std::shared_ptr<const BuiltProgram> build_fused(const portable::FusedRecipe& fused, int worker,
                                                portable::Compiling compiling) {
  const ClDevice device(worker);
  const portable::KernelShape shape =
      portable::kernel_shape(fused, wants_gpu_kernels(device), device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  BuiltProgram built = build_to_fit(device, fused, shape, compiling);
  return built.kernels.empty() ? nullptr : std::make_shared<const BuiltProgram>(std::move(built));
}

} // namespace asterism::detail::opencl
