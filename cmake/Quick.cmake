# ASTERISM_QUICK shortens the build of the programs around the library, which itself is compiled as ever.

# The CPU kernels ask for -O3 themselves, so they are still vectorised.
macro(asterism_optimise_less)
  if(ASTERISM_QUICK)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)
  endif()
endmacro()

# asterism_precompile(TARGET ARGUMENT...), as target_precompile_headers. nvcc cannot use such headers.
function(asterism_precompile target)
  if(ASTERISM_QUICK AND NOT CMAKE_CUDA_COMPILER_LOADED)
    target_precompile_headers(${target} ${ARGN})
  endif()
endfunction()
