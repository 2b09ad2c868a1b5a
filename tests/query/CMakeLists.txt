if(PERFTRACK_BUILD_TOOLS)
  perftrack_add_test(query perftrack::tools)
  # The library hides these.
  foreach(name IN ITEMS interval parts remainder series)
    target_sources(query_test PRIVATE ${PROJECT_SOURCE_DIR}/perftrack/query/${name}.cpp)
  endforeach()
endif()
