# Random portable functions, compared between the host and a device.
set(ASTERISM_TEST_SEED 1 CACHE STRING "The seed of the generated portable functions")
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated-${ASTERISM_TEST_SEED})
add_executable(test-generator generated/generator.cpp)
target_compile_features(test-generator PRIVATE cxx_std_20)
asterism_warn(test-generator)
add_custom_command(OUTPUT ${generated}/generated_functions.hpp DEPENDS test-generator
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND test-generator ${ASTERISM_TEST_SEED} ${generated}/generated_functions.hpp)
add_custom_target(test-generated-functions DEPENDS ${generated}/generated_functions.hpp)

add_test_program(test-generated generated/compare.cpp)
add_dependencies(test-generated test-generated-functions)
target_include_directories(test-generated SYSTEM PRIVATE ${generated})
target_link_libraries(test-generated PRIVATE test-harness)
add_run(opencl.generated opencl COMMAND test-generated)
