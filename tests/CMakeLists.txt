find_package(Boost CONFIG COMPONENTS unit_test_framework)
if(NOT Boost_FOUND)
  message(STATUS "The tests are left out: they need Boost.Test")
  return()
endif()

add_library(test-devices OBJECT support/devices.cpp)
target_include_directories(test-devices PUBLIC . ${PROJECT_SOURCE_DIR})
target_link_libraries(test-devices PUBLIC Asterism::asterism)
target_compile_definitions(test-devices PRIVATE
  TESTS_HAVE_CUDA=$<BOOL:${ASTERISM_HAS_CUDA}> TESTS_HAVE_OPENCL=$<BOOL:${ASTERISM_HAS_OPENCL}>)
asterism_warn(test-devices)

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test-devices)
  asterism_warn(${name})
endfunction()

add_library(test-chain OBJECT support/chain.cpp)
target_link_libraries(test-chain PRIVATE test-devices)
asterism_enable_cuda(test-chain)
asterism_warn(test-chain)

add_library(test-harness OBJECT support/harness.cpp support/main.cpp support/shares.cpp)
target_link_libraries(test-harness PRIVATE test-devices PUBLIC Boost::unit_test_framework)
asterism_warn(test-harness)

set(suite_sources
  cluster/balancing.cpp
  cluster/distributed.cpp
  cluster/host_access.cpp
  cluster/sharing.cpp
  irregular/by_key.cpp
  irregular/files.cpp
  irregular/graphs.cpp
  irregular/sparse.cpp
  library/algorithm.cpp
  library/array_files.cpp
  library/blas.cpp
  library/order.cpp
  runtime/backends.cpp
  runtime/batches.cpp
  runtime/chains.cpp
  runtime/containers.cpp
  runtime/errors.cpp
  runtime/fused_kernels.cpp
  runtime/fusion.cpp
  runtime/movement.cpp
  runtime/own_process.cpp
  runtime/shaped_kernels.cpp
  runtime/sharing.cpp
  runtime/waiting.cpp
  skeletons/arguments.cpp
  skeletons/blocks.cpp
  skeletons/call.cpp
  skeletons/callables.cpp
  skeletons/element_sizes.cpp
  skeletons/farm.cpp
  skeletons/large.cpp
  skeletons/lines.cpp
  skeletons/map.cpp
  skeletons/map_overlap.cpp
  skeletons/map_pairs.cpp
  skeletons/map_pool.cpp
  skeletons/portable.cpp
  skeletons/random.cpp
  skeletons/reduce.cpp
  skeletons/reproducible.cpp
  skeletons/scan.cpp
  skeletons/slices.cpp
  skeletons/sweeps.cpp)
set(ASTERISM_TEST_FILES "" CACHE STRING "A regular expression for the files of asterism-tests to build; all if empty")
if(ASTERISM_TEST_FILES)
  list(FILTER suite_sources INCLUDE REGEX "${ASTERISM_TEST_FILES}")
  if(NOT suite_sources)
    message(FATAL_ERROR "No file of asterism-tests matches \"${ASTERISM_TEST_FILES}\"")
  endif()
endif()
add_test_program(asterism-tests ${suite_sources})
asterism_enable_cuda(asterism-tests)
# These come later, so they stay with the C++ compiler.
target_sources(asterism-tests PRIVATE irregular/form_choice.cpp skeletons/builtins.cpp skeletons/portable_twin.cpp)
target_link_libraries(asterism-tests PRIVATE test-chain test-harness ZLIB::ZLIB)
# It gives typed operators operands that they must convert.
set_source_files_properties(skeletons/callables.cpp PROPERTIES COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:-Wno-conversion>)
asterism_precompile(asterism-tests PRIVATE support/harness.hpp)
if(ASTERISM_HAS_OPENCL)
  target_link_libraries(asterism-tests PRIVATE OpenCL::OpenCL)
  target_compile_definitions(asterism-tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
endif()

add_executable(asterism-planning-tests
  planning/balancer.cpp planning/bands.cpp planning/batches.cpp planning/control_groups.cpp planning/dealer.cpp planning/holdings.cpp planning/kernel_groups.cpp planning/models.cpp planning/planner.cpp planning/predictions.cpp
  planning/simulation.cpp planning/residency.cpp planning/graph_cache.cpp planning/total_pool.cpp support/main.cpp)
target_include_directories(asterism-planning-tests PRIVATE .)
target_link_libraries(asterism-planning-tests PRIVATE asterism-planning Boost::unit_test_framework)
asterism_precompile(asterism-planning-tests PRIVATE <boost/test/unit_test.hpp>)
set_source_files_properties(support/main.cpp skeletons/portable_twin.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
asterism_warn(asterism-planning-tests)
add_test(NAME planning COMMAND asterism-planning-tests)

add_test_program(test-lifetime programs/lifetime.cpp)
asterism_enable_cuda(test-lifetime)
add_test_program(test-training programs/training.cpp)
add_test_program(test-own-starpu programs/own_starpu.cpp)
target_link_libraries(test-own-starpu PRIVATE asterism_starpu)
add_test_program(test-releases programs/releases.cpp)
target_link_libraries(test-releases PRIVATE asterism_starpu)
add_test_program(test-probe programs/probe.cpp)
add_test_program(test-fused programs/fused.cpp)
add_test_program(test-checked programs/checked.cpp)
asterism_enable_cuda(test-checked)
target_compile_definitions(test-checked PRIVATE ASTERISM_CHECKED)
target_link_libraries(test-checked PRIVATE test-harness)

# Models start afresh in each run. Built OpenCL programs are kept, since their keys hold all that they depend on.
set(homes ${CMAKE_CURRENT_BINARY_DIR}/homes)
set(ASTERISM_TEST_KERNEL_CACHE ${CMAKE_CURRENT_BINARY_DIR}/kernels CACHE PATH "Where the tests keep built OpenCL programs")
add_test(NAME forget-models COMMAND ${CMAKE_COMMAND} -E rm -rf ${homes})
set_tests_properties(forget-models PROPERTIES FIXTURES_SETUP fresh-models)

function(add_run name devices)
  cmake_parse_arguments(PARSE_ARGV 2 run "" "" "COMMAND;WITH")
  add_test(NAME ${name} COMMAND ${run_COMMAND})
  # Boost.Test would go on in a worker's thread after its crash, and hang.
  set(environment BOOST_TEST_CATCH_SYSTEM_ERRORS=no
    ASTERISM_TEST_DEVICES=${devices} STARPU_HOME=${homes}/${name} XDG_CACHE_HOME=${homes}/${name}
    ASTERISM_CACHE_DIR=${ASTERISM_TEST_KERNEL_CACHE} POCL_CACHE_DIR=${ASTERISM_TEST_KERNEL_CACHE}/pocl
    POCL_WORK_GROUP_SPECIALIZATION=0 # or it would compile each kernel again, for its size of work-group
    ${run_WITH})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}" FIXTURES_REQUIRED fresh-models SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

set(gpu_kernels ASTERISM_OPENCL_KERNELS=gpu)
foreach(devices cpu opencl cpu+opencl cuda cpu+cuda cpu+cuda+opencl)
  add_run(${devices} ${devices} COMMAND asterism-tests)
  add_run(${devices}.lifetime ${devices} COMMAND test-lifetime)
endforeach()
add_run(opencl.gpu-kernels opencl COMMAND asterism-tests WITH ${gpu_kernels})
add_run(opencl.gpu-kernels.sample opencl COMMAND asterism-tests --run_test=chains,sparse WITH ${gpu_kernels})
set(two_devices STARPU_NOPENCL=2 "POCL_DEVICES=pthread pthread")
add_run(opencl.two-devices opencl COMMAND asterism-tests --run_test=chains,scan,map,sharing WITH ${two_devices})

set(policies dmda dmdar eager lws)
# A policy chooses where and when a task runs. These suites are about that, and the others about what a task computes.
set(scheduling --run_test=batches,batches_on_cpus,call,chains,containers,direct_calls,exceptions,farms,movement,reports,scan,sharing,sweeps)
foreach(policy IN LISTS policies)
  foreach(devices cpu+opencl cpu+cuda)
    add_run(${devices}.${policy} ${devices} COMMAND asterism-tests WITH STARPU_SCHED=${policy})
    add_run(${devices}.${policy}.scheduling ${devices} COMMAND asterism-tests ${scheduling} WITH STARPU_SCHED=${policy})
  endforeach()
endforeach()
add_run(cpu.training cpu COMMAND test-training WITH STARPU_NCPU=4)
add_run(cpu.one-worker cpu COMMAND asterism-tests WITH STARPU_NCPU=1 STARPU_SCHED=eager)

foreach(devices cpu opencl cuda)
  add_run(${devices}.large ${devices} COMMAND asterism-tests --run_test=large)
endforeach()
# PoCL's buffers are host memory, so it has no part in this one. NVRTC would take memory of its own to fuse the calls.
add_run(cpu.peak-memory cpu COMMAND asterism-tests --run_test=alone/peak_host_memory)
add_run(cuda.peak-memory cuda COMMAND asterism-tests --run_test=alone/peak_host_memory WITH ASTERISM_FUSE=0)
set(small_device COMMAND asterism-tests --run_test=alone/*larger_than_the_device
  WITH STARPU_LIMIT_OPENCL_MEM=64 STARPU_LIMIT_CUDA_MEM=64)
foreach(devices opencl cuda cpu+opencl cpu+cuda)
  add_run(${devices}.small-device ${devices} ${small_device})
endforeach()
add_run(opencl.two-small-devices opencl ${small_device} ${two_devices})
set(tiny_device COMMAND asterism-tests --run_test=alone/tiny_crowded_device
  WITH STARPU_LIMIT_OPENCL_MEM=2 STARPU_LIMIT_CUDA_MEM=2)
foreach(devices cpu+opencl cpu+cuda)
  add_run(${devices}.tiny-device ${devices} ${tiny_device})
endforeach()
add_run(opencl.two-tiny-devices opencl ${tiny_device} ${two_devices})
foreach(policy dmda ws)
  add_run(opencl.two-small-devices.${policy} opencl ${small_device} ${two_devices} STARPU_SCHED=${policy})
  add_run(opencl.two-tiny-devices.${policy} opencl ${tiny_device} ${two_devices} STARPU_SCHED=${policy})
endforeach()
foreach(devices cpu cpu+cuda)
  add_run(${devices}.million-calls ${devices} COMMAND asterism-tests --run_test=alone/memory_stays_flat)
endforeach()
set(queued_memory COMMAND asterism-tests --run_test=alone/queued_work_takes_bounded_memory)
add_run(cpu.queued-memory cpu ${queued_memory})
add_run(cpu+cuda.queued-memory cpu+cuda ${queued_memory} WITH ASTERISM_FUSE=0)

# Depending on the timing, the flusher's arena or the compiler of a fused kernel would add memory that no container has taken.
foreach(devices cpu opencl cuda)
  add_run(${devices}.small-containers ${devices} COMMAND asterism-tests --run_test=alone/small_containers*
    WITH MALLOC_ARENA_MAX=1 ASTERISM_FUSE=0)
endforeach()

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/programs)
add_run(own-starpu cpu COMMAND test-own-starpu)
add_run(releases cpu COMMAND test-releases)
add_run(environment cpu COMMAND ${scripts}/environment.sh $<TARGET_FILE:test-probe>)
add_run(fusion cpu COMMAND ${scripts}/fusion.sh $<TARGET_FILE:test-fused> WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
add_run(models cpu COMMAND ${scripts}/models.sh $<TARGET_FILE:test-probe>)
add_test_program(test-endings programs/endings.cpp)
add_library(test-unloaded MODULE programs/unloaded.cpp)
target_link_libraries(test-unloaded PRIVATE Asterism::asterism)
# A unique symbol would keep it loaded whatever Asterism does.
target_compile_options(test-unloaded PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
asterism_warn(test-unloaded)
add_run(endings cpu COMMAND ${scripts}/endings.sh $<TARGET_FILE:test-endings> $<TARGET_FILE:test-unloaded>)
add_run(checked cpu+opencl COMMAND test-checked)
add_executable(test-cores-without-openmp programs/cores.cpp)
target_link_libraries(test-cores-without-openmp PRIVATE Asterism::asterism)
asterism_warn(test-cores-without-openmp)
add_run(cores.without-openmp cpu
  COMMAND ${scripts}/cores.sh $<TARGET_FILE:test-cores-without-openmp> WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_FOUND)
  add_executable(test-cores programs/cores.cpp)
  target_link_libraries(test-cores PRIVATE Asterism::asterism OpenMP::OpenMP_CXX)
  asterism_warn(test-cores)
  add_run(cores cpu COMMAND ${scripts}/cores.sh $<TARGET_FILE:test-cores> WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
endif()
if(ASTERISM_HAS_OPENCL)
  add_library(test-modest-opencl MODULE programs/modest_opencl.cpp)
  target_include_directories(test-modest-opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(test-modest-opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
  asterism_warn(test-modest-opencl)
  add_test_program(test-other-machine programs/other_machine.cpp)
  target_compile_options(test-other-machine PRIVATE -funsigned-char)
  target_link_libraries(test-other-machine PRIVATE test-harness)
  set(on_modest_device env LD_PRELOAD=$<TARGET_FILE:test-modest-opencl>)
  add_run(other-machine cpu+opencl COMMAND ${on_modest_device} $<TARGET_FILE:test-other-machine>)
  add_test_program(test-embedded programs/embedded.cpp)
  target_link_libraries(test-embedded PRIVATE test-harness)
  set(as_accelerator MODEST_OPENCL_ACCELERATOR=1 STARPU_OPENCL_ONLY_ON_CPUS=0)
  add_run(embedded opencl COMMAND ${on_modest_device} $<TARGET_FILE:test-embedded> WITH ${as_accelerator})
  if(TARGET asterism-demo)
    add_run(embedded.demo opencl
      COMMAND ${scripts}/embedded_demo.sh $<TARGET_FILE:asterism-demo> $<TARGET_FILE:test-modest-opencl>)
  endif()
  add_test_program(test-background programs/background.cpp)
  add_run(fusion.background opencl COMMAND ${scripts}/background.sh $<TARGET_FILE:test-background> $<TARGET_FILE:test-modest-opencl>)
  foreach(program test-gpu-choice test-gpu-choice-with-body)
    add_executable(${program} programs/gpu_choice.cpp)
    target_link_libraries(${program} PRIVATE Asterism::asterism)
    asterism_warn(${program})
  endforeach()
  target_compile_definitions(test-gpu-choice-with-body PRIVATE HAS_AN_OPENCL_BODY)
  set(gpu_choice ${scripts}/gpu_choice.sh $<TARGET_FILE:test-gpu-choice> $<TARGET_FILE:test-gpu-choice-with-body>)
  add_run(gpu-choice cuda COMMAND ${gpu_choice})
  include(generated/Runs.cmake)
  add_run(opencl-cache opencl COMMAND ${scripts}/opencl_cache.sh $<TARGET_FILE:test-probe>)
  add_run(opencl.both-devices-work opencl COMMAND ${scripts}/two_devices.sh $<TARGET_FILE:test-probe> WITH ${two_devices})
  # A system's StarPU may take fewer.
  if(ASTERISM_BUNDLE_STARPU)
    add_run(opencl.sixteen-devices opencl COMMAND ${scripts}/sixteen_devices.sh $<TARGET_FILE:test-probe>)
  endif()
endif()
if(ASTERISM_HAS_MPI)
  include(cluster/Runs.cmake)
endif()
if(TARGET asterism-command)
  include(command/Runs.cmake)
  include(prediction/Runs.cmake)
endif()
if(TARGET asterism-translate AND ASTERISM_HAS_OPENCL)
  include(translator/Runs.cmake)
endif()
add_subdirectory(cuda)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(ASTERISM_HAS_CUDA AND TARGET Boost::context)
  include(cuda/simulator/Runs.cmake)
endif()
include(compile/Runs.cmake)
include(endurance/Runs.cmake)
include(files/Runs.cmake)
include(package/Runs.cmake)
if(TARGET asterism-demo)
  add_run(demo cpu COMMAND ${scripts}/demo.sh $<TARGET_FILE:asterism-demo>)
  set(example_devices CPU)
  if(ASTERISM_HAS_OPENCL)
    list(APPEND example_devices OpenCL)
  endif()
  if(CMAKE_CUDA_COMPILER_LOADED)
    list(APPEND example_devices CUDA)
  endif()
  foreach(device IN LISTS example_devices)
    add_run(examples.${device} cpu COMMAND ${scripts}/examples.sh $<TARGET_FILE_DIR:asterism-demo> ${device})
  endforeach()
endif()
if(TARGET asterism-benchmark)
  add_run(benchmark-results cpu COMMAND asterism-benchmark cpu 16 /dev/null WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
  add_run(irregular-benchmark-results cpu COMMAND asterism-irregular-benchmark small WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
  add_run(program-benchmark-results cpu COMMAND asterism-program-benchmark small WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
  if(ASTERISM_HAS_OPENCL)
    add_run(hybrid-benchmark-results cpu COMMAND asterism-hybrid-benchmark 16 asterism saxpy dot scan stencil mandelbrot stream)
  endif()
endif()
if(TARGET asterism-library-benchmark)
  add_run(library-benchmark-results cpu COMMAND asterism-library-benchmark cpu small WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
  add_run(library-benchmark-results.gpu-cases cpu COMMAND asterism-library-benchmark gpu small WITH STARPU_NOPENCL=0)
endif()
if(TARGET asterism-whole-benchmark)
  add_run(whole-benchmark-results cpu COMMAND asterism-whole-benchmark --tiny cg rk4 jacobi multigrid wave lbm sor pricing water atoms pic saxpy)
endif()
include(models/Runs.cmake)
include(Order.cmake)
