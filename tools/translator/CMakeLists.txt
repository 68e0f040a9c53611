# The tool links the LLVM of the Clang whose IR it reads.
find_program(ASTERISM_LLVM_CONFIG NAMES llvm-config-19 llvm-config DOC "The llvm-config of LLVM 19, for the translator")
if(ASTERISM_LLVM_CONFIG)
  foreach(question version bindir includedir libdir)
    execute_process(COMMAND ${ASTERISM_LLVM_CONFIG} --${question} OUTPUT_VARIABLE llvm_${question} OUTPUT_STRIP_TRAILING_WHITESPACE)
  endforeach()
  find_library(llvm_library NAMES LLVM-19 LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE)
endif()
if(NOT llvm_version MATCHES "^19\\." OR NOT llvm_library OR NOT EXISTS ${llvm_bindir}/clang++
    OR NOT EXISTS ${llvm_includedir}/llvm/IR/Module.h)
  message(STATUS "The translator is left out: it needs Clang 19, and LLVM 19 with its headers")
  return()
endif()

add_executable(asterism-translate
  calls.cpp clang_module.cpp clang_pass.cpp command.cpp entry.cpp flatten.cpp host_object.cpp main.cpp matching.cpp
  memory.cpp outline.cpp printer.cpp process.cpp table.cpp translate.cpp values.cpp)
target_include_directories(asterism-translate PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(asterism-translate SYSTEM PRIVATE ${llvm_includedir})
target_compile_features(asterism-translate PRIVATE cxx_std_20)
target_compile_definitions(asterism-translate PRIVATE ASTERISM_CLANG="${llvm_bindir}/clang++")
target_link_libraries(asterism-translate PRIVATE ${llvm_library})
set_target_properties(asterism-translate PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
  RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
asterism_warn(asterism-translate)
asterism_unite(asterism-translate)
install(TARGETS asterism-translate)
set_property(GLOBAL PROPERTY ASTERISM_TRANSLATOR ${CMAKE_CURRENT_BINARY_DIR}/asterism-translate)
