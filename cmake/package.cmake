include(CMakePackageConfigHelpers)

# Installs the targets in ARGN, their headers, and the files that find_package looks for.
function(perftrack_install_package)
  set(left_out "")
  if(NOT TARGET perftrack_tools)
    set(left_out REGEX "/perftrack/(tools|tools.hpp|mpi.hpp)$" EXCLUDE)
  endif()
  install(TARGETS ${ARGN} EXPORT perftrack)
  install(DIRECTORY include/perftrack TYPE INCLUDE ${left_out})

  # Users need none of the dependencies' headers, so the exported targets are the whole package file.
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/perftrack)
  install(EXPORT perftrack NAMESPACE perftrack:: FILE perftrackConfig.cmake DESTINATION ${package_dir})
  write_basic_package_version_file(perftrackConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ${PROJECT_BINARY_DIR}/perftrackConfigVersion.cmake DESTINATION ${package_dir})
  # For a project that exports its own targets from its build tree.
  export(EXPORT perftrack NAMESPACE perftrack:: FILE ${PROJECT_BINARY_DIR}/perftrackConfig.cmake)
endfunction()
