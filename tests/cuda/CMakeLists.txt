# A folder of its own, so that it can have nvcc when the others have not.
get_property(others_have_cuda GLOBAL PROPERTY ASTERISM_HAS_CUDA)
if(ASTERISM_USE_NVCC)
  set_property(GLOBAL PROPERTY ASTERISM_HAS_CUDA "${ASTERISM_HAS_CUDA}")
endif()

add_library(test-cuda-sample OBJECT sample.cpp)
target_link_libraries(test-cuda-sample PRIVATE Asterism::asterism)
asterism_enable_cuda(test-cuda-sample)
asterism_warn(test-cuda-sample)
if(CMAKE_CUDA_COMPILER_LOADED)
  add_test(NAME cuda-sample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/has_every_kernel.sh $<TARGET_OBJECTS:test-cuda-sample>)
endif()
set_property(GLOBAL PROPERTY ASTERISM_HAS_CUDA "${others_have_cuda}")
