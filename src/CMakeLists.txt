# The part that needs no runtime, which the tests also link on its own.
add_library(asterism-planning OBJECT
  ../perfmodels/cost_curve.cpp
  ../perfmodels/cost_model.cpp
  ../perfmodels/kernel_choice.cpp
  ../perfmodels/platform_model.cpp
  ../perfmodels/sealed_file.cpp
  ../perfmodels/stored_model.cpp
  ../perfmodels/stored_platform.cpp
  ../perfmodels/type_name.cpp
  ../perfmodels/version_1_files.cpp
  ../perfmodels/version_1_outline.cpp
  ../schedulers/cuts.cpp
  ../schedulers/deal_plans.cpp
  ../schedulers/dealer.cpp
  ../schedulers/estimates.cpp
  ../schedulers/planner.cpp
  ../schedulers/probes.cpp
  ../schedulers/shares.cpp
  ../schedulers/task_plans.cpp
  ../schedulers/residency.cpp
  cluster/balancer.cpp
  cluster/holdings.cpp
  cluster/known_changes.cpp
  cluster/work_profile.cpp
  cuda/graph_cache.cpp
  cuda/launch_list.cpp
  plan/bands.cpp
  plan/kernel_groups.cpp
  plan/lane_bytes.cpp
  plan/lane_schedule.cpp
  plan/team_choice.cpp
  runtime/control_groups.cpp
  runtime/partition.cpp)
set_target_properties(asterism-planning PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(asterism-planning PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include)
target_compile_features(asterism-planning PUBLIC cxx_std_20)
asterism_warn(asterism-planning)

add_library(asterism SHARED
  $<TARGET_OBJECTS:asterism-planning>
  ../perfmodels/bus_files.cpp
  ../perfmodels/model_folder.cpp
  ../schedulers/cores.cpp
  ../schedulers/policy.cpp
  calls/copy.cpp
  calls/folds.cpp
  calls/rank_shares.cpp
  calls/red_black.cpp
  calls/regrouping.cpp
  calls/stretches.cpp
  calls/submit.cpp
  calls/teams.cpp
  calls/wait.cpp
  cluster/balance.cpp
  cluster/claims.cpp
  cluster/collectives.cpp
  cluster/exchange.cpp
  cluster/jobs_in_flight.cpp
  cluster/joint_trace.cpp
  cluster/membership.cpp
  cluster/neighbours.cpp
  cluster/notices.cpp
  cluster/spread.cpp
  cluster/step.cpp
  containers/making.cpp
  containers/viewing.cpp
  execute/arrange.cpp
  execute/batch_failures.cpp
  execute/batch_on_cpus.cpp
  execute/batch_on_device.cpp
  execute/batch_workers.cpp
  execute/data_hold.cpp
  execute/dealt_call.cpp
  execute/device_buffers.cpp
  execute/device_hold.cpp
  execute/dispatch.cpp
  execute/helping_caller.cpp
  execute/host_hold.cpp
  execute/lane_runner.cpp
  execute/openblas.cpp
  execute/pieces.cpp
  execute/running_batch.cpp
  execute/running_call.cpp
  execute/task.cpp
  farm/helper_pool.cpp
  farm/local_jobs.cpp
  farm/ranks_jobs.cpp
  features/call_features.cpp
  features/expressions.cpp
  features/loops.cpp
  features/outline.cpp
  features/statements.cpp
  features/tally.cpp
  features/types.cpp
  features/value.cpp
  files/file_buffer.cpp
  files/npy_header.cpp
  files/npy_reading.cpp
  files/npy_writing.cpp
  files/numbers.cpp
  files/replacing.cpp
  files/vti.cpp
  memory/headroom.cpp
  memory/host_block.cpp
  memory/host_view.cpp
  memory/page_pool.cpp
  memory/partial_mapping.cpp
  memory/retile.cpp
  memory/selection.cpp
  memory/shape.cpp
  memory/slab_pool.cpp
  memory/starvation.cpp
  memory/storage.cpp
  memory/tile.cpp
  memory/tiling.cpp
  memory/view_wait.cpp
  memory/window.cpp
  memory/wrapped_ranges.cpp
  plan/backlog.cpp
  plan/batch.cpp
  plan/batch_schedule.cpp
  plan/call_costs.cpp
  plan/call_schedule.cpp
  plan/forecast.cpp
  plan/fusion_report.cpp
  plan/kernel_schedule.cpp
  plan/meter.cpp
  plan/schedule_cache.cpp
  portable/definition.cpp
  portable/fused_recipe.cpp
  portable/lookup.cpp
  portable/region_reads.cpp
  portable/tokens.cpp
  queue/async_calls.cpp
  queue/call_queue.cpp
  queue/enqueue.cpp
  queue/flusher.cpp
  queue/own_calls.cpp
  queue/waiting.cpp
  record/aliases.cpp
  record/check.cpp
  record/checking.cpp
  record/fixed_split.cpp
  record/fused_kernel.cpp
  record/identity.cpp
  record/instance.cpp
  record/kernel_builder.cpp
  record/kernels.cpp
  record/in_place.cpp
  record/layouts.cpp
  record/op.cpp
  record/operands.cpp
  record/placement.cpp
  record/reach.cpp
  record/recycling.cpp
  record/scratch.cpp
  record/signature.cpp
  record/signature_cache.cpp
  record/starpu_history.cpp
  record/training.cpp
  record/translations.cpp
  runtime.cpp
  runtime/affinity.cpp
  runtime/calibration.cpp
  runtime/exit_gate.cpp
  runtime/failure.cpp
  runtime/idle.cpp
  runtime/job.cpp
  runtime/launch.cpp
  runtime/ledger.cpp
  runtime/machine.cpp
  runtime/progress.cpp
  runtime/report.cpp
  runtime/startup.cpp
  runtime/variables.cpp
  runtime/world.cpp
  sparse/edge_fields.cpp
  sparse/edge_list.cpp
  sparse/entry_blocks.cpp
  sparse/form_choice.cpp
  sparse/line_reader.cpp
  sparse/matrix_market.cpp
  sparse/pattern.cpp
  sparse/ranks_columns.cpp
  sparse/row_table.cpp
  trace/paje.cpp
  trace/recorder.cpp
  trace/saving.cpp
  record/identity_version_1.cpp
  record/identity_words.cpp)
add_library(Asterism::asterism ALIAS asterism)
# The headers share layouts with the library, so each minor release has a name of its own.
set_target_properties(asterism PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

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
target_link_libraries(asterism PRIVATE asterism_starpu ZLIB::ZLIB ${CMAKE_DL_LIBS})
# Calls within the library need not be open to interposition, which shows in the time of a small call.
target_compile_options(asterism PRIVATE -fno-semantic-interposition -fno-plt)
target_link_options(asterism PRIVATE LINKER:-Bsymbolic-functions)
# Its threads go on after a dlclose().
target_link_options(asterism PRIVATE LINKER:-z,nodelete)
asterism_warn(asterism)
if(NOT PROJECT_IS_TOP_LEVEL)
  _asterism_optimise_by_default(asterism-planning COMPILE_OPTIONS)
  _asterism_optimise_by_default(asterism COMPILE_OPTIONS)
  _asterism_optimise_by_default(asterism INTERFACE_COMPILE_OPTIONS)
endif()

# Only a rank of several loads this, so no other program pays for MPI's libraries.
set(mpi_library asterism-mpi-${PROJECT_VERSION})
set_source_files_properties(cluster/membership.cpp PROPERTIES
  COMPILE_DEFINITIONS ASTERISM_MPI_LIBRARY="lib${mpi_library}.so")
if(ASTERISM_HAS_MPI)
  add_library(asterism-mpi MODULE mpi/transport.cpp)
  set_target_properties(asterism-mpi PROPERTIES OUTPUT_NAME ${mpi_library})
  target_include_directories(asterism-mpi PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(asterism-mpi PRIVATE cxx_std_20)
  target_link_libraries(asterism-mpi PRIVATE asterism_starpu PkgConfig::STARPU_MPI MPI::MPI_CXX)
  asterism_warn(asterism-mpi)
  add_dependencies(asterism asterism-mpi)
  set_target_properties(asterism PROPERTIES BUILD_RPATH $ORIGIN)
endif()

if(ASTERISM_HAS_CUDA)
  target_sources(asterism PRIVATE cuda/backend.cpp cuda/cublas.cpp cuda/launch.cpp cuda/launcher.cpp cuda/source_kernels.cpp cuda/worker.cpp)
  target_link_libraries(asterism PRIVATE CUDA::cudart)
else()
  target_sources(asterism PRIVATE cuda/absent.cpp)
endif()

set(codelets ${PROJECT_SOURCE_DIR}/codelets)
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${codelets} ${codelets}/*.cl ${codelets}/*.h)
list(TRANSFORM templates PREPEND ${codelets}/ OUTPUT_VARIABLE template_paths)
add_custom_command(OUTPUT templates.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=templates.cpp -DFOLDER=${codelets} "-DFILES=${templates}"
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedTemplates.cmake
  DEPENDS ${template_paths} ${PROJECT_SOURCE_DIR}/cmake/EmbedTemplates.cmake
  VERBATIM)
target_sources(asterism PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/templates.cpp)

# Kernels from source, which reproducible calls on CUDA need too.
if(ASTERISM_HAS_OPENCL OR ASTERISM_HAS_CUDA)
  target_sources(asterism PRIVATE
    portable/brackets.cpp
    portable/build_errors.cpp
    portable/cache.cpp
    portable/call_text.cpp
    portable/constants.cpp
    portable/declarations.cpp
    portable/fused_glue.cpp
    portable/glue.cpp
    portable/kernel_calls.cpp
    portable/parameters.cpp
    portable/references.cpp
    portable/shapes.cpp
    portable/simplify.cpp
    portable/source.cpp
    portable/tiling.cpp
    portable/translator.cpp)
endif()

if(ASTERISM_HAS_OPENCL)
  target_sources(asterism PRIVATE
    opencl/backend.cpp opencl/clblast.cpp opencl/device.cpp opencl/launch.cpp opencl/program.cpp opencl/worker_memory.cpp)
  target_link_libraries(asterism PRIVATE OpenCL::OpenCL)
else()
  target_sources(asterism PRIVATE opencl/absent.cpp)
endif()

asterism_unite(asterism-planning)
asterism_unite(asterism)
