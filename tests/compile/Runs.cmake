# What the compiler must accept, and what it must refuse.
set(compile ${CMAKE_CXX_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_BINARY_DIR}/include)
add_test(NAME headers COMMAND ${CMAKE_CURRENT_LIST_DIR}/headers.sh ${PROJECT_SOURCE_DIR}/include ${compile})
add_test(NAME misuse COMMAND ${CMAKE_CURRENT_LIST_DIR}/misuse.sh ${compile})
add_run(docs cpu COMMAND ${CMAKE_CURRENT_LIST_DIR}/docs.sh $<TARGET_FILE:asterism> ${compile} WITH STARPU_NCUDA=0 STARPU_NOPENCL=0)
add_test(NAME layers COMMAND ${CMAKE_CURRENT_LIST_DIR}/layers.sh)
