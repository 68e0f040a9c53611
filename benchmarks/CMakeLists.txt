find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(TBB REQUIRED)

# A library of its own, so that only the peers get -march=native.
add_library(benchmark-cpu-peers SHARED cpu_peers.cpp programs/cpu_peers.cpp)
target_compile_features(benchmark-cpu-peers PRIVATE cxx_std_20)
target_compile_options(benchmark-cpu-peers PRIVATE -O3 -march=native -fno-math-errno)
target_link_libraries(benchmark-cpu-peers PRIVATE OpenMP::OpenMP_CXX TBB::tbb)
asterism_warn(benchmark-cpu-peers)

add_library(benchmark-calls OBJECT asterism_calls.cpp)
target_link_libraries(benchmark-calls PUBLIC Asterism::asterism)
asterism_enable_cuda(benchmark-calls)
asterism_warn(benchmark-calls)

add_executable(asterism-benchmark main.cpp reference.cpp timing.cpp)
target_link_libraries(asterism-benchmark PRIVATE benchmark-calls benchmark-cpu-peers OpenMP::OpenMP_CXX)
asterism_warn(asterism-benchmark)

add_library(benchmark-jobs OBJECT programs/skeleton_jobs.cpp)
asterism_enable_cuda(benchmark-jobs)
target_sources(benchmark-jobs PRIVATE programs/jobs.cpp)
target_link_libraries(benchmark-jobs PUBLIC Asterism::asterism)
asterism_warn(benchmark-jobs)

add_executable(asterism-program-benchmark programs/asterism_calls.cpp)
asterism_enable_cuda(asterism-program-benchmark)
target_sources(asterism-program-benchmark PRIVATE programs/main.cpp timing.cpp)
target_link_libraries(asterism-program-benchmark PRIVATE benchmark-jobs benchmark-cpu-peers)
asterism_warn(asterism-program-benchmark)

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(benchmark-calls PRIVATE cuda_peers.cu)
  target_sources(asterism-program-benchmark PRIVATE programs/cuda_peers.cu)
  target_compile_definitions(asterism-benchmark PRIVATE BENCHMARK_HAS_CUDA)
  target_compile_definitions(asterism-program-benchmark PRIVATE BENCHMARK_HAS_CUDA)
  set_target_properties(asterism-benchmark PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
endif()

add_executable(asterism-hybrid-contender hybrid/workloads.cpp)
asterism_enable_cuda(asterism-hybrid-contender)
target_sources(asterism-hybrid-contender PRIVATE hybrid/contender.cpp)
target_link_libraries(asterism-hybrid-contender PRIVATE benchmark-jobs)
asterism_warn(asterism-hybrid-contender)

add_executable(asterism-hybrid-benchmark hybrid/main.cpp hybrid/field.cpp)
target_compile_features(asterism-hybrid-benchmark PRIVATE cxx_std_20)
add_dependencies(asterism-hybrid-benchmark asterism-hybrid-contender)
asterism_warn(asterism-hybrid-benchmark)
