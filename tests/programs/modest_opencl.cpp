// Preloaded, it makes every OpenCL device a modest one: a long name, no doubles, no 64-bit atomics, few bytes of
// parameters and work-groups of 64. MODEST_OPENCL_ACCELERATOR=1 also makes it an accelerator with 2 MB of memory.
#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>

namespace {

constexpr std::size_t parameter_bytes = 1024;
constexpr std::size_t work_group = 64;
constexpr cl_ulong memory_bytes = 2 << 20;

std::atomic<std::size_t> bytes_in_use = 0;

bool is_accelerator() { return std::getenv("MODEST_OPENCL_ACCELERATOR") != nullptr; } // NOLINT(concurrency-mt-unsafe)

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

struct Question {
  std::size_t room;
  void* answer;
  std::size_t* size;

  template <class T>
  [[nodiscard]] cl_int reply(const T& value) const {
    if (size != nullptr) *size = sizeof value;
    if (answer == nullptr) return CL_SUCCESS;
    if (room < sizeof value) return CL_INVALID_VALUE;
    std::memcpy(answer, &value, sizeof value);
    return CL_SUCCESS;
  }
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type types, cl_uint room, cl_device_id* ids, cl_uint* count) {
  if (is_accelerator()) types = (types & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_CUSTOM;
  return original<decltype(clGetDeviceIDs)>("clGetDeviceIDs")(platform, types, room, ids, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* answer, size_t* size) {
  const Question question{room, answer, size};
  if (what == CL_DEVICE_NAME)
    return question.reply("A modest device (with the versions of its driver, its compiler and its kernel, as in Mesa)");
  if (what == CL_DEVICE_MAX_PARAMETER_SIZE) return question.reply(parameter_bytes);
  if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) return question.reply(work_group);
  if (is_accelerator() && what == CL_DEVICE_TYPE) return question.reply(cl_device_type{CL_DEVICE_TYPE_ACCELERATOR});
  if (is_accelerator() && (what == CL_DEVICE_GLOBAL_MEM_SIZE || what == CL_DEVICE_MAX_MEM_ALLOC_SIZE))
    return question.reply(memory_bytes);
  return original<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, what, room, answer, size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t room,
                                void* answer, size_t* size) {
  if (what == CL_KERNEL_WORK_GROUP_SIZE) return Question{room, answer, size}.reply(work_group);
  return original<decltype(clGetKernelWorkGroupInfo)>("clGetKernelWorkGroupInfo")(kernel, device, what, room, answer,
                                                                                  size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint waits, const cl_event* wait_for,
                              cl_event* event) {
  if (group != nullptr && std::reduce(group, group + axes, size_t{1}, std::multiplies<>{}) > work_group)
    return CL_INVALID_WORK_GROUP_SIZE;
  return original<decltype(clEnqueueNDRangeKernel)>("clEnqueueNDRangeKernel")(queue, kernel, axes, offset, items, group,
                                                                              waits, wait_for, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  const auto create = original<decltype(clCreateBuffer)>("clCreateBuffer");
  if (!is_accelerator() || (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0)
    return create(context, flags, bytes, host, status);
  if (bytes_in_use.fetch_add(bytes) + bytes > memory_bytes) {
    bytes_in_use -= bytes;
    if (status != nullptr) *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  cl_mem buffer = create(context, flags, bytes, host, status);
  const auto release = [](cl_mem /*buffer*/, void* taken) { bytes_in_use -= reinterpret_cast<std::size_t>(taken); };
  clSetMemObjectDestructorCallback(buffer, release,
                                   reinterpret_cast<void*>(bytes)); // NOLINT(performance-no-int-to-ptr)
  return buffer;
}

// It takes texts that end in a zero.
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* /*lengths*/,
                                     cl_int* status) {
  std::string source = "#undef cl_khr_fp64\n#define double no_such_type\n#undef cl_khr_int64_base_atomics\n";
  for (const std::string atomic : {"atom_add", "atom_xchg", "atom_cmpxchg"})
    source.append("#undef ").append(atomic).append("\n#define ").append(atomic).append(" no_such_function\n");
  source += "#line 1\n";
  for (cl_uint index = 0; index < count; ++index) source += texts[index];
  const char* text = source.c_str();
  return original<decltype(clCreateProgramWithSource)>("clCreateProgramWithSource")(context, 1, &text, nullptr, status);
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
