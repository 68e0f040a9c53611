// Stands in for NVRTC. The host's compiler makes a shared library in ASTERISM_CACHE_DIR, whose path serves as the
// CUBIN.
#include <dlfcn.h>
#include <nvrtc.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
struct _nvrtcProgram {
  std::string source, library{}, log{};
};

namespace {

nvrtcResult give(const std::string& text, char* into) {
  text.copy(into, text.size());
  into[text.size()] = '\0';
  return NVRTC_SUCCESS;
}

nvrtcResult give_size(const std::string& text, size_t* size) {
  *size = text.size() + 1;
  return NVRTC_SUCCESS;
}

template <class Function>
Function* real(const char* name) {
  static void* const library = dlopen(REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

// The host's compiler accepts more than NVRTC does. Empty if that accepts it too.
std::string real_errors(const std::string& source) {
  nvrtcProgram program = nullptr;
  real<decltype(nvrtcCreateProgram)>("nvrtcCreateProgram")(&program, source.c_str(), "kernels", 0, nullptr, nullptr);
  const std::array options{"--gpu-architecture=compute_90", "--disable-warnings"};
  std::size_t size = 0;
  if (real<decltype(nvrtcCompileProgram)>("nvrtcCompileProgram")(program, options.size(), options.data()) !=
      NVRTC_SUCCESS)
    real<decltype(nvrtcGetProgramLogSize)>("nvrtcGetProgramLogSize")(program, &size);
  std::string log(size, '\0');
  if (size > 0) real<decltype(nvrtcGetProgramLog)>("nvrtcGetProgramLog")(program, log.data());
  real<decltype(nvrtcDestroyProgram)>("nvrtcDestroyProgram")(&program);
  return log;
}

} // namespace

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* capabilities) {
  *capabilities = std::getenv("SIMULATED_LATER_NVRTC") != nullptr ? 100 : 90; // NOLINT(concurrency-mt-unsafe)
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* /*name*/, int /*headers*/,
                               const char* const* /*texts*/, const char* const* /*names*/) {
  *program = new _nvrtcProgram{source};
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram /*program*/, int (* /*callback*/)(void*, void*), void* /*payload*/) {
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  program->log = real_errors(program->source);
  if (!program->log.empty()) return NVRTC_ERROR_COMPILATION;
  program->log = "the host's compiler has printed why";
  const std::filesystem::path folder = std::getenv("ASTERISM_CACHE_DIR"); // NOLINT(concurrency-mt-unsafe)
  std::filesystem::create_directories(folder);
  const std::string stem =
      folder / (std::to_string(std::hash<std::string>()(program->source)) + "-" + std::to_string(getpid()));
  const std::string source = stem + ".cpp";
  program->library = stem + ".so";
  std::ofstream(source) << program->source << "\nSIMULATED_ENTRY_POINTS\n";
  bool contracts = false;
  for (const std::string_view option : std::span(options, static_cast<std::size_t>(count)))
    contracts |= option == "--fmad=true";
  const std::array<const char*, 20> words{HOST_COMPILER,
                                          "-std=c++20",
                                          "-w",
                                          "-O1",
                                          "-march=native",
                                          "-fexpensive-optimizations",
                                          contracts ? "-ffp-contract=fast" : "-ffp-contract=off",
                                          "-shared",
                                          "-fPIC",
                                          "-Wl,-Bsymbolic",
                                          "-include",
                                          DEVICE_WORDS,
                                          source.c_str(),
                                          "-o",
                                          program->library.c_str()};
  pid_t compiler = 0;
  int status = 0;
  const bool has_run =
      posix_spawn(&compiler, words[0], nullptr, nullptr, const_cast<char* const*>(words.data()), environ) == 0 &&
      waitpid(compiler, &status, 0) == compiler;
  return has_run && status == 0 ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return give_size(program->library, size); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* bytes) { return give(program->library, bytes); }
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) { return give_size(program->log, size); }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return give(program->log, log); }
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
