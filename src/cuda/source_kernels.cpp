#include "src/cuda/source_kernels.hpp"

#include "src/cuda/state.hpp"
#include "src/portable/build_errors.hpp"
#include "src/portable/cache.hpp"
#include "src/portable/templates.hpp"

#include <asterism/error.hpp>

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

namespace asterism::detail::cuda {
namespace {

// It is large, and few programs need it, so it is not linked.
void* nvrtc_symbol(const char* name) {
  static const std::string file = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
  static void* const library = dlopen(file.c_str(), RTLD_LAZY);
  void* const symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr)
    throw Error("building a CUDA kernel from its functions' text needs " + file +
                " from the toolkit, which was not found");
  return symbol;
}

#define ASTERISM_NVRTC(name)                                                                                           \
  reinterpret_cast<decltype(&name)>(nvrtc_symbol(#name)) // NOLINT(bugprone-macro-parentheses)

std::string compile(const std::string& source, const std::string& architecture, bool is_reproducible,
                    std::stop_token stop) {
  nvrtcProgram program = nullptr;
  if (ASTERISM_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernels", 0, nullptr, nullptr) != NVRTC_SUCCESS)
    throw Error("NVRTC could not make a program");
  const std::shared_ptr<nvrtcProgram> destroyer(&program, ASTERISM_NVRTC(nvrtcDestroyProgram));
  ASTERISM_NVRTC(nvrtcSetFlowCallback)
  (
      program,
      [](void* token, void* /*reserved*/) {
        return static_cast<const std::stop_token*>(token)->stop_requested() ? 1 : 0;
      },
      &stop);
  const std::array options{architecture.c_str(), is_reproducible ? "--fmad=false" : "--fmad=true",
                           "--disable-warnings"};
  const bool is_built = ASTERISM_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data()) == NVRTC_SUCCESS;
  std::size_t size = 0;
  (is_built ? ASTERISM_NVRTC(nvrtcGetCUBINSize) : ASTERISM_NVRTC(nvrtcGetProgramLogSize))(program, &size);
  std::string bytes(size, '\0');
  (is_built ? ASTERISM_NVRTC(nvrtcGetCUBIN) : ASTERISM_NVRTC(nvrtcGetProgramLog))(program, bytes.data());
  if (!is_built) portable::throw_build_error("the build of a CUDA kernel", source, bytes);
  return bytes;
}

int capability_of(const cudaDeviceProp& device) { return 10 * device.major + device.minor; }

int capability_of(int worker) {
  return capability_of(*starpu_cuda_get_device_properties(static_cast<unsigned>(worker)));
}

// Empty only if it is not there and may not be compiled.
std::string through_cache(const auto& recipe, const portable::KernelShape& shape, int worker,
                          portable::Compiling compiling, const std::stop_token& stop) {
  const std::string source = std::string(portable::kernel_template("cuda/opencl_words.h")) +
                             std::string(portable::kernel_template("cuda/builtins.h")) +
                             portable::assemble_source(recipe, shape);
  const std::string architecture = "--gpu-architecture=sm_" + std::to_string(capability_of(worker));
  const std::string key =
      "NVRTC " + std::to_string(CUDART_VERSION) + " " + architecture + "\n" + portable::without_origins(source);
  if (std::optional<std::string> binary = portable::load_binary(key)) return std::move(*binary);
  if (compiling == portable::Compiling::Forbidden) return {};
  std::string binary = compile(source, architecture, shape.is_reproducible, stop);
  portable::store_binary(key, binary);
  return binary;
}

} // namespace

std::string why_no_nvrtc() try {
  int devices = 0;
  if (!succeeds(cudaGetDeviceCount(&devices))) return "no CUDA device was found";
  int count = 0;
  ASTERISM_NVRTC(nvrtcGetNumSupportedArchs)(&count);
  std::vector<int> supported(static_cast<std::size_t>(count));
  ASTERISM_NVRTC(nvrtcGetSupportedArchs)(supported.data());
  for (cudaDeviceProp device{}; devices-- > 0;) {
    check(cudaGetDeviceProperties(&device, devices));
    if (std::ranges::count(supported, capability_of(device)) == 0)
      return std::string("the toolkit's NVRTC does not build for the ") + device.name;
  }
  return {};
} catch (const Error& error) {
  return error.what();
}

const SourceProgram& build_from_source(const Recipe& recipe, const Grid& grid, int worker) {
  const portable::KernelShape shape = portable::kernel_shape(recipe, grid, true, {}, gpu::block_threads);
  auto& programs = state().from_source;
  const std::lock_guard lock(programs.mutex);
  SourceProgram& program = programs.all[{&recipe, shape, capability_of(worker)}];
  if (program.binary.empty()) {
    program.shape = shape;
    program.binary = through_cache(recipe, shape, worker, portable::Compiling::Allowed, {});
  }
  return program;
}

std::shared_ptr<const SourceProgram> build_fused(const portable::FusedRecipe& fused, int worker,
                                                 portable::Compiling compiling, const std::stop_token& stop) {
  const auto program = std::make_shared<SourceProgram>();
  program->shape = portable::kernel_shape(fused, true, gpu::block_threads);
  program->binary = through_cache(fused, program->shape, worker, compiling, stop);
  return program->binary.empty() ? nullptr : program;
}

} // namespace asterism::detail::cuda
