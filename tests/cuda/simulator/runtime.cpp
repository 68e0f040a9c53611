// Stands in for the CUDA runtime, as far as StarPU and Asterism use it. It has one device, whose memory is the host's,
// and does all work as soon as it is queued.
#include "launch.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name,
// readability-named-parameter)
struct CUkern_st : SimulatedKernel {};
struct CUgraphNode_st {
  std::size_t index;
};
struct CUgraphExec_st {
  std::vector<SimulatedLaunch> launches;
};
struct CUgraph_st : CUgraphExec_st {
  std::map<std::size_t, CUgraphNode_st> nodes;
};
struct CUevent_st {};
struct CUstream_st {};

namespace {

constexpr std::size_t memory_bytes = std::size_t{2} << 30;

cudaError_t give(auto* into, auto value) {
  *into = value;
  return cudaSuccess;
}

cudaError_t destroy(auto* object) {
  delete object;
  return cudaSuccess;
}

cudaError_t allocate(void** memory, std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  constexpr std::size_t most_spoilt_bytes = std::size_t{16} << 20;
  if (posix_memalign(memory, alignment, bytes) != 0) return cudaErrorMemoryAllocation;
  // A kernel that reads what nobody has stored should not find zeros.
  std::memset(*memory, 0xAB, std::min(bytes, most_spoilt_bytes));
  return cudaSuccess;
}

SimulatedLaunch launch_of(const cudaKernelNodeParams& node) {
  return {*static_cast<const CUkern_st*>(node.func), node.gridDim.x, node.blockDim.x, node.kernelParams};
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaDeviceReset() { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) { return give(value, 0); }
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return give(can, 0); }
cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  std::strncpy(text, "0000:01:00.0", static_cast<std::size_t>(room));
  return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* device, int) {
  *device = {};
  std::strncpy(device->name, "Simulated", sizeof device->name);
  device->totalGlobalMem = memory_bytes;
  device->major = 9;
  device->multiProcessorCount = device->unifiedAddressing = device->asyncEngineCount = device->concurrentKernels = 1;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) { return give(free, *total = memory_bytes); }
cudaError_t cudaMalloc(void** memory, size_t bytes) { return allocate(memory, bytes); }
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned) { return allocate(memory, bytes); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }
cudaError_t cudaHostRegister(void*, size_t, unsigned) { return cudaSuccess; }
cudaError_t cudaHostUnregister(void*) { return cudaSuccess; }
cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned) { return give(on_device, on_host); }
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t) {
  return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t) { return cudaMemset(to, byte, bytes); }

cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
  std::memset(to, byte, bytes);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void*) {
  *attributes = {};
  return give(&attributes->type, cudaMemoryTypeHost);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return give(stream, new CUstream_st); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamQuery(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) { return give(event, new CUevent_st); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* path, cudaJitOption*, void**, unsigned,
                                cudaLibraryOption*, void**, unsigned) {
  *library = static_cast<cudaLibrary_t>(dlopen(static_cast<const char*>(path), RTLD_NOW));
  return *library != nullptr ? cudaSuccess : cudaErrorInvalidKernelImage;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  static auto* const kernels = new std::map<void*, CUkern_st>;
  void* const function = dlsym(library, name);
  if (function == nullptr) return cudaErrorSymbolNotFound;
  const auto sizes = reinterpret_cast<const std::size_t* (*)()>(dlsym(library, "simulated_sizes"));
  const auto call = reinterpret_cast<decltype(SimulatedKernel::call)>(dlsym(library, "simulated_call"));
  return give(kernel, &((*kernels)[function] = {{function, call, sizes()}}));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* where, const void* kernel, void** parameters) {
  if (where->gridDim.x == 0 || where->blockDim.x == 0) return cudaErrorInvalidConfiguration;
  SimulatedLaunch(*static_cast<const CUkern_st*>(kernel), where->gridDim.x, where->blockDim.x, parameters).run();
  return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) { return give(graph, new CUgraph_st); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* made, cudaGraph_t graph, unsigned long long) {
  return give(made, new CUgraphExec_st{graph->launches});
}
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) { return destroy(graph); }

// Each node comes after the one that was added before it.
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*, size_t,
                                   const cudaKernelNodeParams* launch) {
  const std::size_t index = graph->launches.size();
  graph->launches.push_back(launch_of(*launch));
  return give(node, &(graph->nodes[index] = {index}));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return give(&graph->launches.at(node->index), launch_of(*launch));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t) {
  for (SimulatedLaunch& launch : graph->launches) launch.run();
  return cudaSuccess;
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name,
// readability-named-parameter)
