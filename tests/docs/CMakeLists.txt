if(NOT PERFTRACK_BUILD_TOOLS)
  return()
endif()

perftrack_add_test(docs)
add_dependencies(docs_test perftrack_tools)
