# A user's project, as the README shows it. app.sh adds the README's program as app.cpp.
cmake_minimum_required(VERSION 3.25)
project(app CXX)

find_package(Asterism REQUIRED)
add_executable(app app.cpp)
target_link_libraries(app PRIVATE Asterism::asterism)
asterism_translate(app)
asterism_enable_cuda(app)
