# Long runs, and runs in which something gives out.
add_test_program(asterism-stress endurance/stress.cpp)
set_target_properties(asterism-stress PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(asterism-stress PRIVATE test-chain asterism_starpu)
foreach(devices cpu cpu+opencl cpu+cuda)
  add_run(${devices}.stress ${devices} COMMAND ${CMAKE_CURRENT_LIST_DIR}/policies.sh $<TARGET_FILE:asterism-stress> 10000 1)
endforeach()

add_test_program(test-shortages endurance/shortages.cpp)
asterism_enable_cuda(test-shortages)
target_sources(test-shortages PRIVATE endurance/stand_ins.cpp)
foreach(device cpu opencl cuda)
  add_run(${device}.shortages ${device} COMMAND ${CMAKE_CURRENT_LIST_DIR}/shortages.sh $<TARGET_FILE:test-shortages>)
endforeach()
