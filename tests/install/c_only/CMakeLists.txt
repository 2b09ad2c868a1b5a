# A user's project that knows nothing of C++. With USE_ENGINE, it gets perftrack through the library
# that the other project has installed.
cmake_minimum_required(VERSION 3.21)
project(c_only C)

include(../perftrack.cmake)

add_executable(in_c ../consumer/main.c)
if(USE_ENGINE)
  find_package(engine REQUIRED)
  target_link_libraries(in_c PRIVATE engine)
else()
  target_link_libraries(in_c PRIVATE perftrack::perftrack)
endif()
