// Preloaded, it has NVRTC compile each OpenCL program too, as a CUDA worker would. That needs no GPU.
#include <CL/cl.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

// Threads wait for each other only to pass values, and would each have their own if local memory were not shared.
void check_barriers(nvrtcProgram program) {
  std::size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::string text(size, '\0');
  nvrtcGetPTX(program, text.data());
  for (std::size_t start = text.find(".entry"), end = 0; start != std::string::npos; start = end) {
    end = text.find(".entry", start + 1);
    const std::string kernel = text.substr(start, end - start);
    if (kernel.find("bar.sync") == std::string::npos || kernel.find("st.shared") != std::string::npos) continue;
    std::fputs(("A barrier without shared memory in " + kernel.substr(0, kernel.find('(')) + "\n").c_str(), stderr);
    std::abort();
  }
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* status) {
  const std::string source = "#include \"" CUDA_CODELETS "/opencl_words.h\"\n#include \"" CUDA_CODELETS
                             "/builtins.h\"\n" +
                             std::string(texts[0]);
  // StarPU has small programs of its own.
  if (source.find("AST_KERNEL") != std::string::npos) {
    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, source.c_str(), "kernels", 0, nullptr, nullptr);
    const std::array options{"--gpu-architecture=sm_90", "--disable-warnings"};
    if (nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS) {
      std::size_t size = 0;
      nvrtcGetProgramLogSize(program, &size);
      std::string log(size, '\0');
      nvrtcGetProgramLog(program, log.data());
      std::fputs(log.c_str(), stderr);
      std::abort();
    }
    check_barriers(program);
    nvrtcDestroyProgram(&program);
    std::fputs("NVRTC has built a program\n", stderr);
  }
  const auto original =
      reinterpret_cast<decltype(&clCreateProgramWithSource)>(dlsym(RTLD_NEXT, "clCreateProgramWithSource"));
  return original(context, count, texts, lengths, status);
}
