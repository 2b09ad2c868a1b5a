find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Users record in debug builds, and should not pay for a debug build of perftrack there.
add_compile_options($<$<NOT:$<CONFIG:Release>>:-O2>)
# These come after the flags of a project that includes this one, and so overrule them.
add_compile_options(${CMAKE_CXX20_STANDARD_COMPILE_OPTION} -fexceptions -frtti)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-stdlib=libstdc++)
  add_link_options(-stdlib=libstdc++)
endif()
# The libraries need the whole of their own headers, even under NDEBUG.
add_compile_options(-UPERFTRACK_ENABLED -DPERFTRACK_ENABLED=1)
add_compile_options(-ffunction-sections -fdata-sections)

# The number in the sonames. docs/installing.md says when it rises.
set(abi_version 1)

# Helpers with no state, which each binary holds a hidden copy of.
file(GLOB support_sources CONFIGURE_DEPENDS os/*.cpp text/*.cpp)
add_library(perftrack_support STATIC ${support_sources})
target_include_directories(perftrack_support
  PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# Header-only fmt leaves one library fewer to load when a user's program starts.
target_link_libraries(perftrack_support PUBLIC fmt::fmt-header-only Boost::headers ${CMAKE_DL_LIBS})

# Snapshots and their text reports. The C++ library exports them, and the recorder hides its copy.
file(GLOB model_sources CONFIGURE_DEPENDS model/*.cpp report/*.cpp)
add_library(perftrack_model OBJECT ${model_sources})
target_link_libraries(perftrack_model PRIVATE perftrack_support)

# The shared library perftrack::NAME, which exports what the version script `exports` lists.
function(perftrack_add_library name exports)
  set(target perftrack_${name})
  add_library(${target} SHARED ${ARGN})
  add_library(perftrack::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME perftrack-${name} LINK_DEPENDS ${exports}
    VERSION ${abi_version}.${PROJECT_VERSION} SOVERSION ${abi_version})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:perftrack_support>)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed
                                        LINKER:-Bsymbolic-functions LINKER:--gc-sections)
endfunction()

configure_file(../cmake/recorder.map.in recorder.map @ONLY)
file(GLOB recorder_sources CONFIGURE_DEPENDS record/*.cpp store/*.cpp)
perftrack_add_library(recorder ${CMAKE_CURRENT_BINARY_DIR}/recorder.map
                      ${recorder_sources} $<TARGET_OBJECTS:perftrack_model>)
target_link_libraries(perftrack_recorder PRIVATE Threads::Threads)
# It uses only TBB's headers.
target_include_directories(perftrack_recorder SYSTEM PRIVATE
  $<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>)
# Call sites assume this model. The default one makes a call, which may allocate.
target_compile_options(perftrack_recorder PRIVATE -ftls-model=initial-exec)
# Pairing stores of pointers into vectors only lengthens the fast paths.
target_compile_options(perftrack_recorder PRIVATE -fno-tree-slp-vectorize)
target_link_options(perftrack_recorder PRIVATE
  # The counts must outlive a plug-in that was the library's only user.
  LINKER:-z,nodelete
  # Binding a function at its first call takes kilobytes of stack, which a signal handler may lack.
  LINKER:-z,now
  # A shared libstdc++ would come ahead of the runtime of a library that uses libc++, and break it.
  -static-libstdc++
  # See record/heap.cpp.
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
  LINKER:--wrap=aligned_alloc,--wrap=memalign,--wrap=posix_memalign)

file(GLOB cxx_sources CONFIGURE_DEPENDS cxx/*.cpp)
perftrack_add_library(cxx ${PROJECT_SOURCE_DIR}/cmake/cxx.map
                      ${cxx_sources} $<TARGET_OBJECTS:perftrack_model>)
target_link_libraries(perftrack_cxx PUBLIC perftrack_recorder)
# The recorder may hold a pointer to the function that reads the user's clock.
target_link_options(perftrack_cxx PRIVATE LINKER:-z,nodelete)

# What users link: this target, or with -lperftrack the linker script.
add_library(perftrack INTERFACE)
add_library(perftrack::perftrack ALIAS perftrack)
target_link_libraries(perftrack INTERFACE $<$<LINK_LANGUAGE:CXX>:perftrack::cxx> perftrack_recorder)
configure_file(../cmake/libperftrack.so.in libperftrack.ld @ONLY)
add_custom_command(TARGET perftrack_cxx POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_BINARY_DIR}/libperftrack.ld
          $<TARGET_FILE_DIR:perftrack_cxx>/libperftrack.so)

# Compiled as one unit each, these take a fifth of the time, and every user has to build them.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(perftrack_support perftrack_model perftrack_recorder perftrack_cxx
    PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

if(PERFTRACK_BUILD_TOOLS)
  add_subdirectory(tools)
  add_subdirectory(cli)
endif()
