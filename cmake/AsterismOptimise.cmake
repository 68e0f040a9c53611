# The kernels are compiled in the user's files, and a project that names no build type gets no optimisation.
function(_asterism_optimise_by_default target property)
  if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CUDA_FLAGS}" MATCHES "(^| )-O")
    set_property(TARGET ${target} APPEND PROPERTY ${property} "$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:CXX,CUDA>>:-O2>")
  endif()
endfunction()
