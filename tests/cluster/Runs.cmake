# The runs under mpirun. All ranks are on this machine.
set(mpirun ${scripts}/mpirun.sh)
set(suite $<TARGET_FILE:asterism-tests>)
foreach(ranks 1 2 3)
  add_run(ranks-${ranks}.cpu cpu COMMAND ${mpirun} -n ${ranks} ${suite})
endforeach()
foreach(devices cpu+opencl cuda cpu+cuda)
  add_run(ranks-2.${devices} ${devices} COMMAND ${mpirun} -n 2 ${suite})
endforeach()
foreach(devices cpu cpu+opencl cpu+cuda)
  add_run(ranks-3.${devices}.random-shares ${devices} COMMAND ${mpirun} -n 3 ${suite} WITH ASTERISM_TEST_RANDOM_SHARES=1)
endforeach()
add_run(ranks-3.unequal cpu COMMAND ${mpirun}
  -n 1 env ASTERISM_RANK_SHARE=1 STARPU_SCHED=dmda ${suite} :
  -n 1 env ASTERISM_RANK_SHARE=5 ${suite} :
  -n 1 env ASTERISM_RANK_SHARE=2.5 STARPU_SCHED=eager ${suite})
add_run(ranks-4.memory cpu COMMAND ${mpirun} -n 4 ${suite} --run_test=ranks/a_rank_keeps_only_its_part_in_memory)
foreach(device opencl cuda)
  add_run(ranks-2.${device}.small-device ${device} COMMAND ${mpirun} -n 2 ${suite} --run_test=alone/*_larger_than_the_device
    WITH STARPU_LIMIT_OPENCL_MEM=64 STARPU_LIMIT_CUDA_MEM=64)
endforeach()

set(cpus_only STARPU_NCUDA=0 STARPU_NOPENCL=0)
add_test_program(test-ranks programs/ranks.cpp)
add_run(ranks.start-and-end cpu COMMAND ${scripts}/ranks.sh $<TARGET_FILE:test-ranks> WITH ${cpus_only})
add_test_program(test-checkpoints programs/checkpoints.cpp)
add_run(ranks.checkpoints cpu COMMAND ${scripts}/checkpoints.sh $<TARGET_FILE:test-checkpoints> WITH ${cpus_only})
add_run(ranks.killed cpu COMMAND ${scripts}/killed_rank.sh $<TARGET_FILE:test-checkpoints> ${mpirun} WITH ${cpus_only})
add_test_program(test-little-room programs/little_room.cpp)
foreach(case joins rests sliced)
  add_run(ranks.little-room.${case} cpu COMMAND ${mpirun} -n 4 prlimit --as=2560000000 $<TARGET_FILE:test-little-room> ${case}
    WITH ${cpus_only} STARPU_NCPU=1 MALLOC_ARENA_MAX=2)
endforeach()

add_executable(test-slow-link programs/slow_link.cpp)
target_compile_features(test-slow-link PRIVATE cxx_std_20)
asterism_warn(test-slow-link)
set(over_tcp ${scripts}/mpirun_over_tcp.sh $<TARGET_FILE:test-slow-link>)
add_run(ranks-2.tcp cpu COMMAND ${over_tcp} 0 -n 2 ${suite})
add_run(ranks-2.tcp.delayed cpu COMMAND ${over_tcp} 1000 -n 2 ${suite})
add_run(ranks.killed.tcp cpu WITH ${cpus_only}
  COMMAND ${scripts}/killed_rank.sh $<TARGET_FILE:test-checkpoints> ${over_tcp} 1000)

add_test_program(test-own-mpi programs/own_mpi.cpp)
target_link_libraries(test-own-mpi PRIVATE MPI::MPI_CXX asterism_starpu)
add_run(ranks.own-mpi cpu COMMAND ${mpirun} -n 3 $<TARGET_FILE:test-own-mpi> WITH ${cpus_only})
add_run(ranks.own-mpi-funneled cpu COMMAND ${mpirun} -n 3 $<TARGET_FILE:test-own-mpi> funneled WITH ${cpus_only})
set_tests_properties(ranks.own-mpi PROPERTIES FAIL_REGULAR_EXPRESSION MPI_THREAD_MULTIPLE)
add_run(ranks.low-thread-level cpu WITH ${cpus_only}
  COMMAND ${mpirun} -n 2 $<TARGET_FILE:test-own-mpi> funneled)
set_tests_properties(ranks.low-thread-level PROPERTIES PASS_REGULAR_EXPRESSION "below the level MPI_THREAD_MULTIPLE")
if(ASTERISM_HAS_OPENCL)
  add_executable(test-own-gpus programs/own_gpus.cpp)
  target_link_libraries(test-own-gpus PRIVATE Asterism::asterism asterism_starpu)
  asterism_warn(test-own-gpus)
  add_run(ranks.own-gpus cpu COMMAND ${mpirun} -n 2 ${on_modest_device} $<TARGET_FILE:test-own-gpus>
    WITH ${as_accelerator} STARPU_NCUDA=0 "POCL_DEVICES=pthread pthread")
endif()
if(TARGET example-heat_3d)
  add_run(ranks.example cpu COMMAND ${mpirun} -n 3 $<TARGET_FILE:example-heat_3d> WITH ${cpus_only})
endif()
if(TARGET asterism-cluster-benchmark)
  set(benchmark ${mpirun} -n 2 $<TARGET_FILE:asterism-cluster-benchmark>)
  add_run(ranks.heat-benchmark-results cpu COMMAND ${benchmark} heat 32 WITH ${cpus_only})
  add_run(ranks.cg-benchmark-results cpu COMMAND ${benchmark} cg 64 WITH ${cpus_only})
  add_run(ranks.memory-benchmark-results cpu WITH ${cpus_only}
    COMMAND ${PROJECT_SOURCE_DIR}/benchmarks/cluster/memory $<TARGET_FILE:asterism-memory-benchmark> 12)
  add_run(ranks.scaling-benchmark-results cpu COMMAND ${benchmark} scaling 12 WITH ${cpus_only})
  add_run(ranks.balance-benchmark-results cpu WITH ${cpus_only}
    COMMAND ${PROJECT_SOURCE_DIR}/benchmarks/cluster/balance $<TARGET_FILE:asterism-uneven-benchmark> 64 1)
endif()
