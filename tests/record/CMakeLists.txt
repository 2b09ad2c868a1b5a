perftrack_add_test(record ${CMAKE_DL_LIBS})
target_sources(record_test PRIVATE from_c.c other_module.cpp)
set_source_files_properties(other_module.cpp PROPERTIES COMPILE_DEFINITIONS PERFTRACK_MODULE="other")
add_test(NAME record_paths
         COMMAND record_test --run_test=timers/LightPathsFoldIntoTheirParentsAndHeavyOnesStay)

# Text is looked up by other code on a processor without AVX-512. Sanitizers do not run under qemu.
find_program(QEMU_X86_64 qemu-x86_64)
if(QEMU_X86_64 AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME record_old_processor
           COMMAND ${QEMU_X86_64} -cpu Nehalem $<TARGET_FILE:record_test> --run_test=keys)
endif()

# Without optimisation, call sites take other paths.
add_executable(record_unoptimised_test events_test.cpp keys_test.cpp c_test.cpp from_c.c other_module.cpp)
target_compile_options(record_unoptimised_test PRIVATE -O0)
target_link_libraries(record_unoptimised_test PRIVATE test_support)
add_test(NAME record_unoptimised COMMAND record_unoptimised_test)
