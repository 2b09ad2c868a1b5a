if(NOT PERFTRACK_BUILD_TOOLS)
  return()
endif()
find_package(TBB REQUIRED)
perftrack_add_test(format_in perftrack::tools TBB::tbb)

add_executable(format_in_recorder recorder.cpp)
target_link_libraries(format_in_recorder PRIVATE perftrack::perftrack)
add_dependencies(format_in_test format_in_recorder)
