find_package(Eigen3 QUIET)
find_package(CLI11 QUIET)
if(NOT Eigen3_FOUND OR NOT CLI11_FOUND)
  message(STATUS "The asterism command is left out: it needs Eigen and CLI11")
  return()
endif()

add_library(asterism-fitting OBJECT calibration/fit.cpp)
target_link_libraries(asterism-fitting PUBLIC asterism-planning PRIVATE Eigen3::Eigen)
asterism_warn(asterism-fitting)

add_executable(asterism-command calibration/kernels_by_access.cpp calibration/kernels_by_precision.cpp)
asterism_enable_cuda(asterism-command)
target_sources(asterism-command PRIVATE
  calibration/calibrate.cpp calibration/measure.cpp calibration/progress_bar.cpp info/info.cpp main.cpp
  models/accuracy.cpp models/models.cpp models/plot.cpp trace/trace.cpp)
set_target_properties(asterism-command PROPERTIES OUTPUT_NAME asterism)
target_link_libraries(asterism-command PRIVATE Asterism::asterism asterism-fitting asterism-planning asterism_starpu CLI11::CLI11)
target_compile_definitions(asterism-command PRIVATE ASTERISM_VERSION="${PROJECT_VERSION}"
  ASTERISM_HAS_MPI=$<BOOL:${ASTERISM_HAS_MPI}>)
asterism_warn(asterism-command)

file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
get_target_property(library_path asterism INSTALL_RPATH)
string(REPLACE "$ORIGIN" "$ORIGIN/${to_library}" library_path "$ORIGIN;${library_path}")
list(REMOVE_DUPLICATES library_path)
set_target_properties(asterism-command PROPERTIES INSTALL_RPATH "${library_path}")
install(TARGETS asterism-command)
