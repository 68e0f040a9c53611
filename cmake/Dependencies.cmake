# Finds StarPU, and with it the back ends: the library has those of its StarPU that are wanted.
include(CheckCXXSymbolExists)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(STARPU IMPORTED_TARGET starpu-1.4)
if(NOT STARPU_FOUND)
  message(FATAL_ERROR "pkg-config finds no StarPU 1.4. This builds one, and prints its prefix:\n"
    "  ${PROJECT_SOURCE_DIR}/scripts/starpu\n" "Then configure again with -DCMAKE_PREFIX_PATH=PREFIX.")
endif()

set(CMAKE_REQUIRED_INCLUDES ${STARPU_INCLUDE_DIRS})
foreach(part CUDA OPENCL)
  check_cxx_symbol_exists(STARPU_USE_${part} starpu_config.h ASTERISM_STARPU_HAS_${part})
  set(ASTERISM_HAS_${part} "")
  if(ASTERISM_WITH_${part} AND ASTERISM_STARPU_HAS_${part})
    set(ASTERISM_HAS_${part} 1)
  endif()
endforeach()
unset(CMAKE_REQUIRED_INCLUDES)

if(ASTERISM_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(ASTERISM_NVCC ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
if(ASTERISM_HAS_OPENCL)
  find_package(OpenCL REQUIRED)
endif()

if(ASTERISM_WITH_MPI)
  pkg_check_modules(STARPU_MPI IMPORTED_TARGET starpumpi-1.4)
endif()
if(ASTERISM_WITH_MPI AND STARPU_MPI_FOUND)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  set(ASTERISM_HAS_MPI ${MPI_FOUND})
endif()

# For the library, and for tests that use StarPU themselves.
add_library(asterism_starpu INTERFACE)
target_link_libraries(asterism_starpu INTERFACE PkgConfig::STARPU Threads::Threads)
target_compile_definitions(asterism_starpu INTERFACE CL_TARGET_OPENCL_VERSION=120)
