add_library(asterism SHARED
  ../perfmodels/history_model.cpp
  ../schedulers/planner.cpp
  calls/check.cpp
  calls/copy.cpp
  calls/instance.cpp
  calls/operands.cpp
  calls/placement.cpp
  calls/running_call.cpp
  calls/submit.cpp
  calls/task.cpp
  calls/wait.cpp
  memory/host_block.cpp
  memory/host_view.cpp
  memory/retile.cpp
  memory/shape.cpp
  memory/storage.cpp
  memory/tile.cpp
  memory/tiling.cpp
  memory/window.cpp
  runtime/failure.cpp
  runtime/idle.cpp
  runtime/ledger.cpp
  runtime/lifetime.cpp
  runtime/machine.cpp
  runtime/progress.cpp
  runtime/report.cpp
  runtime/startup.cpp)
add_library(Asterism::asterism ALIAS asterism)
set_target_properties(asterism PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The kernels are included as <asterism/codelets/...>, here and once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/asterism)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/codelets ${PROJECT_BINARY_DIR}/include/asterism/codelets SYMBOLIC)
target_include_directories(asterism
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_features(asterism PUBLIC cxx_std_20)
# A loop that calls sqrt cannot be vectorised while that may set errno, which no device has.
target_compile_options(asterism INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-math-errno>)
target_link_libraries(asterism PRIVATE asterism_starpu)
asterism_warn(asterism)

if(ASTERISM_HAS_CUDA)
  target_sources(asterism PRIVATE cuda/backend.cpp)
  target_link_libraries(asterism PRIVATE CUDA::cudart)
else()
  target_sources(asterism PRIVATE cuda/absent.cpp)
endif()

if(ASTERISM_HAS_OPENCL)
  set(codelets ${PROJECT_SOURCE_DIR}/codelets)
  file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${codelets} ${codelets}/*.cl ${codelets}/*.h)
  list(TRANSFORM templates PREPEND ${codelets}/ OUTPUT_VARIABLE template_paths)
  add_custom_command(OUTPUT templates.cpp
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=templates.cpp -DFOLDER=${codelets} "-DFILES=${templates}"
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedTemplates.cmake
    DEPENDS ${template_paths} ${PROJECT_SOURCE_DIR}/cmake/EmbedTemplates.cmake
    VERBATIM)
  target_sources(asterism PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/templates.cpp
    opencl/cache.cpp
    opencl/constants.cpp
    opencl/declarations.cpp
    opencl/device.cpp
    opencl/launch.cpp
    opencl/lookup.cpp
    opencl/program.cpp
    opencl/source.cpp
    opencl/tokens.cpp
    opencl/translator.cpp
    opencl/worker_memory.cpp)
  target_link_libraries(asterism PRIVATE OpenCL::OpenCL)
else()
  target_sources(asterism PRIVATE opencl/absent.cpp)
endif()
