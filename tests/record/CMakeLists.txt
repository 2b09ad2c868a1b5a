perftrack_add_test(record ${CMAKE_DL_LIBS})
target_sources(record_test PRIVATE from_c.c other_module.cpp)
set_source_files_properties(other_module.cpp PROPERTIES COMPILE_DEFINITIONS PERFTRACK_MODULE="other")
add_test(NAME record_paths
         COMMAND record_test --run_test=timers/LightPathsFoldIntoTheirParentsAndHeavyOnesStay)

# Without optimisation, call sites take other paths.
add_executable(record_unoptimised_test events_test.cpp keys_test.cpp c_test.cpp from_c.c other_module.cpp)
target_compile_options(record_unoptimised_test PRIVATE -O0)
target_link_libraries(record_unoptimised_test PRIVATE test_support)
add_test(NAME record_unoptimised COMMAND record_unoptimised_test)
