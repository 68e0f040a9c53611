# Our files in NumPy and VTK, and NumPy's here.
add_test_program(test-array-files files/exchange.cpp)
add_run(files.numpy-and-vtk cpu COMMAND ${CMAKE_CURRENT_LIST_DIR}/with_python.sh $<TARGET_FILE:test-array-files>)
