#include "support/devices.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

// NOLINTBEGIN(concurrency-mt-unsafe): the environment is set before any thread starts

namespace {

constexpr int skipped = 77;

bool is_named(std::string_view word) {
  const char* names = std::getenv("ASTERISM_TEST_DEVICES");
  return std::string_view(names != nullptr ? names : "cpu").find(word) != std::string_view::npos;
}

[[noreturn]] void skip(const char* why) {
  std::printf("skipped: %s\n", why);
  std::exit(skipped);
}

// It runs before static containers start the runtime. Variables that are already set stay, so a caller can override.
__attribute__((constructor(102))) void choose_workers() {
  // The driver's node tells that there is a GPU, so one that the library fails to use is a failure and no skip.
  const bool has_a_gpu = access("/dev/nvidiactl", F_OK) == 0 || std::getenv("ASTERISM_TEST_SIMULATED") != nullptr;
  if (is_named("cuda") && (TESTS_HAVE_CUDA == 0 || !has_a_gpu)) skip("no CUDA device or toolkit");
  if (is_named("opencl") && TESTS_HAVE_OPENCL == 0) skip("the library was built without OpenCL");
  setenv("STARPU_NCPU", is_named("cpu") ? "2" : "0", 0);
  setenv("STARPU_NCUDA", is_named("cuda") ? "1" : "0", 0);
  setenv("STARPU_NOPENCL", is_named("opencl") ? "1" : "0", 0);
  setenv("STARPU_OPENCL_ONLY_ON_CPUS", "1", 0);
  setenv("STARPU_WORKERS_NOBIND", "1", 0);
}

} // namespace

// NOLINTEND(concurrency-mt-unsafe)

bool is_under_test(ast::Device kind) {
  return is_named(kind == ast::Device::Cpu ? "cpu" : kind == ast::Device::Cuda ? "cuda" : "opencl");
}

std::vector<ast::Device> devices_under_test() {
  std::vector kinds{ast::Device::Cpu, ast::Device::Cuda, ast::Device::OpenCl};
  std::erase_if(kinds, [](ast::Device kind) { return !is_under_test(kind); });
  return kinds;
}

std::vector<ast::Device> accelerators() {
  std::vector kinds = devices_under_test();
  std::erase(kinds, ast::Device::Cpu);
  return kinds;
}
