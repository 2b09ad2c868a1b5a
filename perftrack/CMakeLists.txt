find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Users record in debug builds, and should not pay for a debug build of perftrack there.
add_compile_options($<$<NOT:$<CONFIG:Release>>:-O2>)

# Helpers with no state, which each binary holds a hidden copy of.
file(GLOB support_sources CONFIGURE_DEPENDS os/*.cpp text/*.cpp)
add_library(perftrack_support STATIC ${support_sources})
target_include_directories(perftrack_support
  PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# Header-only fmt leaves one library fewer to load when a user's program starts.
target_link_libraries(perftrack_support PUBLIC fmt::fmt-header-only Boost::headers ${CMAKE_DL_LIBS})

# A shared library perftrack::NAME that exports the public API only.
function(perftrack_add_library target name file_name)
  add_library(${target} SHARED ${ARGN})
  add_library(perftrack::${name} ALIAS ${target})
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file_name} LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:perftrack_support> TBB::tbb)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed
                                        LINKER:-Bsymbolic-functions)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS model/*.cpp record/*.cpp report/*.cpp store/*.cpp)
perftrack_add_library(perftrack perftrack perftrack ${core_sources} format/json_writer.cpp)
target_link_libraries(perftrack PRIVATE Threads::Threads)
# The counts must outlive a plug-in that was the library's only user.
target_link_options(perftrack PRIVATE LINKER:-z,nodelete)

if(PERFTRACK_BUILD_TOOLS)
  add_subdirectory(tools)
  add_subdirectory(cli)
endif()
