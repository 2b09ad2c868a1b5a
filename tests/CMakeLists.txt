if(CMAKE_CROSSCOMPILING)
  # Boost.Test is then compiled from its headers, which are the same for every processor.
  find_package(Boost 1.74 CONFIG REQUIRED)
  set_source_files_properties(support/main.cpp PROPERTIES COMPILE_DEFINITIONS BOOST_TEST_FROM_HEADERS)
else()
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS unit_test_framework)
endif()
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# Tests record in every build type.
add_compile_options(-UNDEBUG)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support
  PUBLIC perftrack::perftrack perftrack_support Threads::Threads
         $<TARGET_NAME_IF_EXISTS:Boost::unit_test_framework>)
target_compile_definitions(test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

# One program and one CTest test, made of the folder's *_test.cpp. ARGN are libraries to link.
function(perftrack_add_test name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# Every folder with a CMakeLists.txt is a suite. One that needs the tools returns without them.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/benchmarks/CMakeLists.txt$")
if(CMAKE_CROSSCOMPILING)
  # The other suites start programs and compilers, or need more libraries.
  list(FILTER suites INCLUDE REGEX "/record/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
