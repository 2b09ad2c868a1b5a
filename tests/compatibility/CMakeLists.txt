perftrack_add_test(compatibility)
if(PERFTRACK_BUILD_TOOLS)
  target_compile_definitions(compatibility_test PRIVATE HAVE_TOOLS)
  add_dependencies(compatibility_test perftrack_cli)
endif()

# The tests compile these in many ways. Here they are only for the linter.
file(GLOB programs CONFIGURE_DEPENDS programs/*)
add_library(compatibility_programs OBJECT EXCLUDE_FROM_ALL ${programs})
target_link_libraries(compatibility_programs PRIVATE perftrack::perftrack)
