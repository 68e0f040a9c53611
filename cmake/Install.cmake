include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Asterism)
install(TARGETS asterism EXPORT AsterismTargets)
install(EXPORT AsterismTargets NAMESPACE Asterism:: DESTINATION ${package_dir})
install(DIRECTORY include/asterism TYPE INCLUDE)
install(DIRECTORY codelets DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/asterism PATTERN opencl EXCLUDE)

configure_package_config_file(cmake/AsterismConfig.cmake.in AsterismConfig.cmake INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(AsterismConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/AsterismConfig.cmake ${PROJECT_BINARY_DIR}/AsterismConfigVersion.cmake
  cmake/AsterismCuda.cmake cmake/AsterismOptimise.cmake cmake/AsterismTranslate.cmake DESTINATION ${package_dir})

# Its paths start from its own folder, so that the prefix may move.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/asterism.pc.in asterism.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/asterism.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/asterism)
install(FILES LICENSE NOTICE.md README.md DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir})

# A StarPU from the build cache is installed beside the library, so that the cache may be deleted.
option(ASTERISM_BUNDLE_STARPU "Install a private copy of StarPU's shared library" OFF)
set(search_path ${CUDAToolkit_LIBRARY_DIR})
if(ASTERISM_BUNDLE_STARPU)
  file(GLOB starpu_files ${STARPU_LIBDIR}/libstarpu-1.4.so.* ${STARPU_LIBDIR}/libstarpumpi-1.4.so.*)
  install(FILES ${starpu_files} DESTINATION ${CMAKE_INSTALL_LIBDIR}/asterism)
  install(DIRECTORY scripts/lib/starpu-patches/ DESTINATION ${doc_dir}/starpu-changes)
  install(FILES scripts/lib/starpu.sh DESTINATION ${doc_dir}/starpu-changes)
  install(FILES /usr/share/common-licenses/LGPL-2.1 DESTINATION ${doc_dir} OPTIONAL)
  # Not in bin, where a system's StarPU may have the same names.
  set(tool_dir ${CMAKE_INSTALL_LIBDIR}/asterism/bin)
  file(GLOB starpu_tools ${STARPU_PREFIX}/bin/starpu_perfmodel_display ${STARPU_PREFIX}/bin/starpu_perfmodel_plot
    ${STARPU_PREFIX}/bin/starpu_machine_display ${STARPU_PREFIX}/bin/starpu_fxt_tool)
  install(PROGRAMS ${starpu_tools} DESTINATION ${tool_dir})
  string(JOIN : tool_search_path "\\$ORIGIN/.." ${search_path})
  foreach(tool IN LISTS starpu_tools)
    cmake_path(GET tool FILENAME name)
    install(CODE "
      set(tool \"${tool_dir}/${name}\")
      cmake_path(ABSOLUTE_PATH tool BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
      file(RPATH_SET FILE \"\$ENV{DESTDIR}\${tool}\" NEW_RPATH \"${tool_search_path}\")")
  endforeach()
  list(PREPEND search_path $ORIGIN/asterism)
else()
  list(PREPEND search_path ${STARPU_LIBDIR})
endif()
if(ASTERISM_HAS_MPI)
  install(TARGETS asterism-mpi DESTINATION ${CMAKE_INSTALL_LIBDIR})
  set_target_properties(asterism-mpi PROPERTIES INSTALL_RPATH "${search_path}")
  list(APPEND search_path $ORIGIN)
endif()
set_target_properties(asterism PROPERTIES INSTALL_RPATH "${search_path}")
