# Most of the time that a short file takes to compile goes into the standard headers, so a folder's files are compiled as one.

# asterism_unite(TARGET) makes a group of the target's sources in each folder. The names that are local to a file must then
# differ within its folder. Sources with compile settings of their own stay apart, and so do those added later.
function(asterism_unite target)
  if(NOT ASTERISM_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # Clang would warn of a variable that shadows a name of another file. The linter checks each file alone.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-shadow>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
