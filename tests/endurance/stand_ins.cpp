#include "endurance/stand_ins.hpp"

#include <dlfcn.h>

#include <csignal>
#include <cstdint>

namespace {

template <class Function>
Function* real(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" void* clCreateBuffer(void* context, std::uint64_t flags, std::size_t bytes, void* host, int* status) {
  if (shortage != "opencl-memory" || bytes < 1 << 22)
    return real(clCreateBuffer, "clCreateBuffer")(context, flags, bytes, host, status);
  *status = -4; // CL_MEM_OBJECT_ALLOCATION_FAILURE
  return nullptr;
}

extern "C" int cudaHostRegister(void* memory, std::size_t bytes, unsigned flags) {
  if (shortage != "pinning") return real(cudaHostRegister, "cudaHostRegister")(memory, bytes, flags);
  ++refusals;
  return 2; // cudaErrorMemoryAllocation
}

extern "C" int rename(const char* from, const char* to) noexcept {
  if (shortage == "killed-while-saving") static_cast<void>(std::raise(SIGKILL));
  return real(rename, "rename")(from, to);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
