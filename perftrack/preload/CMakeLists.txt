add_library(perftrack_exceptions MODULE exceptions.cpp runtime.cpp)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Run looks for it in perftrack/ beside the tools library, in the build tree as when installed.
set_target_properties(perftrack_exceptions PROPERTIES
  OUTPUT_NAME perftrack-exceptions LINK_DEPENDS ${exports} INSTALL_RPATH "$ORIGIN/.."
  LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:perftrack_tools>/perftrack)
target_include_directories(perftrack_exceptions PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(perftrack_exceptions PRIVATE perftrack_recorder ${CMAKE_DL_LIBS})
# It must need no C++ runtime, so it is compiled to use none. See runtime.hpp.
target_compile_options(perftrack_exceptions PRIVATE
  -fno-exceptions -fno-rtti -fasynchronous-unwind-tables -ftls-model=initial-exec
  -U_GLIBCXX_DEBUG -U_GLIBCXX_ASSERTIONS)
target_link_options(perftrack_exceptions PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
