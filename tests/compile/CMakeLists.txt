perftrack_add_test(compile)

# The tests compile these in many ways. Here they are only for the linter.
add_library(compile_units OBJECT units/everything.cpp units/everything.c units/threads.cpp
                                 units/loading.cpp units/deep_binding.c)
target_link_libraries(compile_units PRIVATE perftrack::perftrack)
if(PERFTRACK_BUILD_TOOLS)
  target_compile_definitions(compile_test PRIVATE HAVE_TOOLS)
endif()
