# Plain C++ on devices.
find_package(Eigen3 REQUIRED)
add_test_program(asterism-translator-tests translator/language.cpp translator/skeletons.cpp)
target_link_libraries(asterism-translator-tests PRIVATE test-harness Eigen3::Eigen)
# GCC 12 misreads std::optional at -O1.
target_compile_options(asterism-translator-tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
asterism_translate(asterism-translator-tests STRICT)
add_run(translator.cpu+opencl cpu+opencl COMMAND asterism-translator-tests)
if(TARGET CUDA::nvrtc)
  add_library(test-through-nvrtc MODULE translator/through_nvrtc.cpp)
  target_include_directories(test-through-nvrtc SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(test-through-nvrtc PRIVATE CL_TARGET_OPENCL_VERSION=120
    OPENCL_WORDS="${PROJECT_SOURCE_DIR}/codelets/cuda/opencl_words.h")
  target_link_libraries(test-through-nvrtc PRIVATE CUDA::nvrtc)
  asterism_warn(test-through-nvrtc)
  set(through_nvrtc LD_PRELOAD=$<TARGET_FILE:test-through-nvrtc> ASTERISM_CACHE_DIR=${homes}/through-nvrtc)
endif()
add_run(translator.gpu-kernels opencl COMMAND env ${through_nvrtc} $<TARGET_FILE:asterism-translator-tests> WITH ${gpu_kernels})
add_run(fusion.gpu-kernels opencl COMMAND env ${through_nvrtc} $<TARGET_FILE:asterism-tests> --run_test=fused_kernels WITH ${gpu_kernels})
add_run(translator.cuda cuda COMMAND asterism-translator-tests WITH STARPU_NCUDA=1)
add_run(translator.wrapper cpu
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/wrapper.sh $<TARGET_FILE:asterism-translate> ${PROJECT_BINARY_DIR} ${ASTERISM_NVCC})
if(TARGET asterism-prediction-tests)
  add_library(test-outlines OBJECT translator/features.cpp)
  target_link_libraries(test-outlines PRIVATE test-devices asterism-planning Boost::unit_test_framework)
  asterism_translate(test-outlines STRICT)
  asterism_warn(test-outlines)
  target_link_libraries(asterism-prediction-tests PRIVATE test-outlines)
endif()

# Only the linter compiles it so. wrapper.sh has its own command.
add_library(test-refused OBJECT EXCLUDE_FROM_ALL translator/refused.cpp)
target_link_libraries(test-refused PRIVATE Asterism::asterism)

option(ASTERISM_TEST_AS_PLAIN "Also run the skeletons' suites with plain lambdas for their portable functions" OFF)
if(ASTERISM_TEST_AS_PLAIN)
  foreach(suite irregular/by_key irregular/graphs irregular/sparse skeletons/arguments skeletons/blocks skeletons/element_sizes skeletons/lines
      skeletons/map skeletons/map_overlap skeletons/map_pairs skeletons/map_pool skeletons/random skeletons/reduce
      skeletons/reproducible skeletons/scan skeletons/slices skeletons/sweeps)
    file(CONFIGURE OUTPUT as_plain/${suite}.cpp CONTENT "#include \"translator/as_plain.hpp\"\n#include \"@suite@.cpp\"\n" @ONLY)
    list(APPEND plain_sources ${CMAKE_CURRENT_BINARY_DIR}/as_plain/${suite}.cpp)
  endforeach()
  add_test_program(asterism-plain-tests ${plain_sources})
  target_link_libraries(asterism-plain-tests PRIVATE test-harness)
  asterism_translate(asterism-plain-tests)
  add_run(translator.suite.opencl opencl COMMAND asterism-plain-tests)
  add_run(translator.suite.cuda cuda COMMAND asterism-plain-tests WITH STARPU_NCUDA=1)
endif()
