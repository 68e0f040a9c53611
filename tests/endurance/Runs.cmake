# Long runs, and runs in which something gives out.
add_test_program(asterism-stress endurance/stress.cpp)
set_target_properties(asterism-stress PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(asterism-stress PRIVATE test-chain asterism_starpu)
foreach(devices cpu cpu+opencl cpu+cuda)
  add_run(${devices}.stress ${devices} COMMAND ${CMAKE_CURRENT_LIST_DIR}/policies.sh 10000 1 $<TARGET_FILE:asterism-stress>)
endforeach()
if(ASTERISM_HAS_MPI)
  foreach(devices cpu cpu+cuda)
    add_run(ranks-2.${devices}.stress ${devices}
      COMMAND ${CMAKE_CURRENT_LIST_DIR}/policies.sh 10000 1 ${mpirun} -n 2 $<TARGET_FILE:asterism-stress>)
  endforeach()
endif()

add_test_program(test-shortages endurance/shortages.cpp)
asterism_enable_cuda(test-shortages)
target_sources(test-shortages PRIVATE endurance/stand_ins.cpp)
foreach(device cpu opencl cuda)
  add_run(${device}.shortages ${device} COMMAND ${CMAKE_CURRENT_LIST_DIR}/shortages.sh $<TARGET_FILE:test-shortages>)
endforeach()

add_test_program(test-mutations endurance/mutations.cpp)
target_link_libraries(test-mutations PRIVATE ZLIB::ZLIB)
add_run(mutations cpu COMMAND test-mutations)
