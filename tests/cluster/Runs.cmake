# The runs under mpirun. All ranks are on this machine.
set(mpirun ${scripts}/mpirun.sh)
set(suite $<TARGET_FILE:asterism-tests>)
foreach(ranks 1 2 3)
  add_run(ranks-${ranks}.cpu cpu COMMAND ${mpirun} -n ${ranks} ${suite})
endforeach()
foreach(devices cpu+opencl cuda cpu+cuda)
  add_run(ranks-2.${devices} ${devices} COMMAND ${mpirun} -n 2 ${suite})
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
add_test_program(test-own-mpi programs/own_mpi.cpp)
target_link_libraries(test-own-mpi PRIVATE MPI::MPI_CXX)
add_run(ranks.own-mpi cpu COMMAND ${mpirun} -n 3 $<TARGET_FILE:test-own-mpi> WITH ${cpus_only})
add_run(ranks.own-mpi-funneled cpu COMMAND ${mpirun} -n 3 $<TARGET_FILE:test-own-mpi> funneled WITH ${cpus_only})
if(TARGET example-heat_3d)
  add_run(ranks.example cpu COMMAND ${mpirun} -n 3 $<TARGET_FILE:example-heat_3d> WITH ${cpus_only})
endif()
if(TARGET asterism-cluster-benchmark)
  set(benchmark ${mpirun} -n 2 $<TARGET_FILE:asterism-cluster-benchmark>)
  add_run(ranks.heat-benchmark-results cpu COMMAND ${benchmark} heat 32 WITH ${cpus_only})
  add_run(ranks.scaling-benchmark-results cpu COMMAND ${benchmark} scaling 12 WITH ${cpus_only})
endif()
