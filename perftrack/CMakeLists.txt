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
target_compile_options(perftrack_support PRIVATE -ffunction-sections -fdata-sections)
# Header-only fmt leaves one library fewer to load when a user's program starts.
target_link_libraries(perftrack_support PUBLIC fmt::fmt-header-only Boost::headers ${CMAKE_DL_LIBS})

# A shared library perftrack::NAME that exports the public API only.
function(perftrack_add_library target name file_name)
  add_library(${target} SHARED ${ARGN})
  add_library(perftrack::${name} ALIAS ${target})
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file_name} LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:perftrack_support> TBB::tbb)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed
                                        LINKER:-Bsymbolic-functions LINKER:--gc-sections)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS model/*.cpp record/*.cpp report/*.cpp store/*.cpp)
perftrack_add_library(perftrack perftrack perftrack ${core_sources})
target_link_libraries(perftrack PRIVATE Threads::Threads)
# Call sites assume this model. The default one makes a call, which may allocate.
target_compile_options(perftrack PRIVATE -ftls-model=initial-exec)
# The counts must outlive a plug-in that was the library's only user.
target_link_options(perftrack PRIVATE LINKER:-z,nodelete)

# Compiled as one unit each, these take a fifth of the time, and every user has to build them.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(perftrack perftrack_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

if(PERFTRACK_BUILD_TOOLS)
  add_subdirectory(tools)
  add_subdirectory(cli)
endif()
