// Preloaded, it makes every OpenCL device one with a long name and no doubles.
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstring>
#include <string>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* answer, size_t* size) {
  if (what != CL_DEVICE_NAME)
    return original<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, what, room, answer, size);
  const std::string name = "A modest device (with the versions of its driver, its compiler and its kernel, as in Mesa)";
  if (size != nullptr) *size = name.size() + 1;
  if (answer == nullptr) return CL_SUCCESS;
  if (room <= name.size()) return CL_INVALID_VALUE;
  std::memcpy(answer, name.c_str(), name.size() + 1);
  return CL_SUCCESS;
}

// It takes texts that end in a zero.
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* /*lengths*/,
                                     cl_int* status) {
  std::string source = "#undef cl_khr_fp64\n#define double no_such_type\n#line 1\n";
  for (cl_uint index = 0; index < count; ++index) source += texts[index];
  const char* text = source.c_str();
  return original<decltype(clCreateProgramWithSource)>("clCreateProgramWithSource")(context, 1, &text, nullptr, status);
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
