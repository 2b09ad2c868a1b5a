# All that there is where recording cannot work: the headers, with macros that leave no code.
message(STATUS "perftrack records only on 64-bit Linux, so its macros are switched off")

add_library(perftrack INTERFACE)
add_library(perftrack::perftrack ALIAS perftrack)
target_compile_definitions(perftrack INTERFACE PERFTRACK_ENABLED=0)
target_include_directories(perftrack INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(PERFTRACK_INSTALL)
  include(cmake/package.cmake)
  perftrack_install_package(perftrack)
endif()
