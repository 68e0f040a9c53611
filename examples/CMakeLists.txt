pkg_check_modules(IMAGE_LIBRARIES IMPORTED_TARGET libpng libturbojpeg libexif)
if(NOT IMAGE_LIBRARIES_FOUND)
  message(STATUS "The demo and the examples are left out: they need libpng, libturbojpeg and libexif")
  return()
endif()

add_library(example-image-files STATIC support/image_files.cpp)
target_compile_features(example-image-files PUBLIC cxx_std_20)
target_include_directories(example-image-files PUBLIC .)
target_link_libraries(example-image-files PRIVATE PkgConfig::IMAGE_LIBRARIES)
asterism_warn(example-image-files)

add_library(example-main OBJECT support/example.cpp)
target_link_libraries(example-main PUBLIC Asterism::asterism example-image-files)
asterism_warn(example-main)

add_executable(asterism-demo demo/main.cpp demo/filters.cpp demo/heat.cpp)
target_link_libraries(asterism-demo PRIVATE Asterism::asterism example-image-files)
asterism_enable_cuda(asterism-demo)
asterism_warn(asterism-demo)

foreach(name conjugate_gradient coulomb cublas_call graph_tool heat_3d histogram image_farm inverted_index k_means
    mandelbrot median_filter monte_carlo nbody runge_kutta sor sparse_solver underwater_sound word_count)
  add_executable(example-${name} ${name}.cpp)
  target_link_libraries(example-${name} PRIVATE example-main)
  asterism_enable_cuda(example-${name})
  asterism_warn(example-${name})
endforeach()

if(CMAKE_CUDA_COMPILER_LOADED AND TARGET CUDA::cublas)
  target_link_libraries(example-cublas_call PRIVATE CUDA::cublas)
  target_compile_definitions(example-cublas_call PRIVATE HAS_CUBLAS)
endif()
