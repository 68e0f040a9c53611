# The keys of stored models, and the files of earlier releases.
add_executable(test-every-pattern models/every_pattern.cpp)
target_link_libraries(test-every-pattern PRIVATE Asterism::asterism)
asterism_warn(test-every-pattern)
add_run(models.migration cpu COMMAND ${CMAKE_CURRENT_LIST_DIR}/migration.sh $<TARGET_FILE:test-every-pattern>)

target_sources(asterism-planning-tests PRIVATE models/version_1.cpp)
set_source_files_properties(models/version_1.cpp PROPERTIES
  COMPILE_DEFINITIONS VERSION_1_FILES="${CMAKE_CURRENT_LIST_DIR}/version_1")
