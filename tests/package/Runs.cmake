# Programs outside the checkout.
set(here ${CMAKE_CURRENT_LIST_DIR})
add_run(package.installed cpu COMMAND ${here}/installed.sh ${PROJECT_BINARY_DIR} ${mpirun})
add_run(package.deb cpu COMMAND ${here}/deb.sh ${PROJECT_BINARY_DIR})
add_run(package.fetched cpu COMMAND ${here}/fetched.sh ${STARPU_PREFIX})
