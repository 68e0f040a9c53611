// The few words that differ between g++, Clang and nvcc.
#pragma once

#ifdef __CUDACC__
#define ASTERISM_HOST_DEVICE __host__ __device__
// Before a template that serves both sides, so that its host instances may call host-only functions.
#define ASTERISM_ANY_CALLEE _Pragma("nv_exec_check_disable")
// A template built by nvcc in one file and by g++ in another needs two names.
#define ASTERISM_COMPILER_NAMESPACE with_cuda
#else
#define ASTERISM_HOST_DEVICE
#define ASTERISM_ANY_CALLEE
#define ASTERISM_COMPILER_NAMESPACE without_cuda
#endif

#ifdef __CUDA_ARCH__
#define ASTERISM_DEVICE_CONSTANT static constexpr __device__
#define ASTERISM_UNROLL _Pragma("unroll")
#else
#define ASTERISM_DEVICE_CONSTANT static constexpr
#define ASTERISM_UNROLL
#endif
