find_package(CLI11 REQUIRED)

add_subdirectory(../preload preload)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
add_executable(perftrack_cli ${cli_sources})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(perftrack_cli PROPERTIES
  OUTPUT_NAME perftrack INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
target_compile_definitions(perftrack_cli PRIVATE PERFTRACK_CLI_VERSION="${PROJECT_VERSION}")
target_link_libraries(perftrack_cli PRIVATE perftrack::tools perftrack_support CLI11::CLI11)
add_dependencies(perftrack_cli perftrack_exceptions)

# The program writes its own manual and completions, so they cannot fall behind its options.
if(NOT CMAKE_CROSSCOMPILING)
  set(manual ${PROJECT_BINARY_DIR}/perftrack.1)
  set(completions ${PROJECT_BINARY_DIR}/completions)
  add_custom_command(TARGET perftrack_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory ${completions}
    COMMAND perftrack_cli manual -o ${manual}
    COMMAND perftrack_cli completion bash -o ${completions}/perftrack
    COMMAND perftrack_cli completion zsh -o ${completions}/_perftrack
    COMMAND perftrack_cli completion fish -o ${completions}/perftrack.fish
    BYPRODUCTS ${manual} ${completions}/perftrack ${completions}/_perftrack
               ${completions}/perftrack.fish
    VERBATIM)
endif()
