# A CUDA device on the CPU, for the kernels that NVRTC would build. Its name lets it answer for that library too.
add_library(test-simulated-cuda SHARED cuda/simulator/compiler.cpp cuda/simulator/launch.cpp cuda/simulator/runtime.cpp)
set_target_properties(test-simulated-cuda PROPERTIES OUTPUT_NAME nvrtc SOVERSION ${CUDAToolkit_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/simulator)
target_compile_features(test-simulated-cuda PRIVATE cxx_std_20)
target_include_directories(test-simulated-cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(test-simulated-cuda PRIVATE
  HOST_COMPILER="${CMAKE_CXX_COMPILER}" DEVICE_WORDS="${CMAKE_CURRENT_LIST_DIR}/device_words.h"
  REAL_NVRTC="$<TARGET_FILE:CUDA::nvrtc>")
target_link_libraries(test-simulated-cuda PRIVATE Boost::context)
asterism_warn(test-simulated-cuda)

function(add_simulated_run name devices)
  add_run(simulated.${name} ${devices} COMMAND env LD_PRELOAD=$<TARGET_FILE:test-simulated-cuda> ASTERISM_TEST_SIMULATED=1
    ASTERISM_CACHE_DIR=${homes}/simulated-kernels ${ARGN})
endfunction()

if(gpu_choice)
  add_simulated_run(gpu-choice cuda ${gpu_choice})
endif()
if(TARGET asterism-translator-tests)
  add_simulated_run(translator cuda $<TARGET_FILE:asterism-translator-tests>)
endif()
# What nvcc has compiled needs a real device.
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  set(suite $<TARGET_FILE:asterism-tests>
    --run_test=!callables/lambdas_on_cuda:!arguments_on_some_devices/lambdas*:!call/each_device_runs_its_own_body*)
  add_simulated_run(sample cuda $<TARGET_FILE:asterism-tests> --run_test=builtins,fused_kernels,fusion,shaped_kernels:graphs/levels*)
  add_simulated_run(cuda cuda ${suite})
  add_simulated_run(cpu+cuda cpu+cuda ${suite})
  if(ASTERISM_HAS_MPI)
    add_simulated_run(ranks-2 cuda ${scripts}/mpirun.sh -n 2 ${suite})
    # Here a table that a queued call has yet to fill comes to be shared.
    add_simulated_run(sums-of-ranks cuda ${scripts}/mpirun.sh -n 2 $<TARGET_FILE:asterism-tests> --run_test=by_key/unordered_sums*)
  endif()
endif()
