if(NOT PERFTRACK_BUILD_TOOLS)
  return()
endif()
add_executable(cli_recorder programs/recorder.cpp)
target_link_libraries(cli_recorder PRIVATE perftrack::perftrack)
add_executable(cli_gated programs/gated.cpp)
target_link_libraries(cli_gated PRIVATE perftrack::perftrack)

perftrack_add_test(cli perftrack::tools)
add_dependencies(cli_test perftrack_cli cli_recorder cli_gated)
# The tests build the other programs themselves, as each needs flags that clash with a sanitizer's.
target_compile_definitions(cli_test PRIVATE
  C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}")
