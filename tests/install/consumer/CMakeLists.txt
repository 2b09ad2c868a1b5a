# A user's project in C++11 without exceptions, which installs and exports a library of its own.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

set(CMAKE_CXX_STANDARD 11)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
include(../perftrack.cmake)

add_executable(in_cpp main.cpp)
add_executable(in_c main.c)
add_library(engine SHARED engine.cpp)
target_link_libraries(in_cpp PRIVATE perftrack::perftrack)
target_link_libraries(in_c PRIVATE perftrack::perftrack)
target_link_libraries(engine PUBLIC perftrack::perftrack)
target_compile_definitions(engine PRIVATE STANDARD=201103L)

install(TARGETS engine EXPORT engine)
install(EXPORT engine FILE engineConfig.cmake DESTINATION lib/cmake/engine)
export(EXPORT engine FILE engineConfig.cmake)
