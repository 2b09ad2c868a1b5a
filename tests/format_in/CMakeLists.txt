if(NOT PERFTRACK_BUILD_TOOLS)
  return()
endif()
perftrack_add_test(format_in perftrack::tools)
