find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)

# Most programs are built with -O2, and so are the peers.
add_compile_options(-O2)
add_compile_definitions(PERFTRACK_ENABLED=1 SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                        BUILD_DIR="${PROJECT_BINARY_DIR}" COMPILER="${CMAKE_CXX_COMPILER}")

# A peer that is absent is left out.
add_library(peers INTERFACE)
target_link_libraries(peers INTERFACE benchmark::benchmark TBB::tbb perftrack::perftrack perftrack_support)
function(add_peer name header library)
  find_path(${name}_INCLUDE_DIR ${header} ${ARGN})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    target_compile_definitions(peers INTERFACE HAVE_${name}="${${name}_INCLUDE_DIR}")
    target_include_directories(peers SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(peers INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()
add_peer(LLVM llvm/ADT/Statistic.h LLVM-14 PATHS /usr/lib/llvm-14/include)
find_package(absl QUIET)
if(absl_FOUND)
  target_compile_definitions(peers INTERFACE HAVE_ABSL)
  target_link_libraries(peers INTERFACE absl::flat_hash_map)
endif()
set(CMAKE_PREFIX_PATH ${PERFTRACK_HDR_PREFIX})
add_peer(HDR hdr/hdr_histogram.h hdr_histogram)

set(recording constant_benchmark.cpp keyed_benchmark.cpp timing_benchmark.cpp harness.cpp in_c.c
              unoptimised.cpp vm_benchmark.cpp vm/program.c vm/tables.c)
# Adds the VM to `target`, at four offsets in a cache line. ARGN are compiler options.
function(add_vm_layouts target)
  foreach(offset RANGE 0 48 16)
    set(layout ${target}_vm_${offset})
    add_library(${layout} OBJECT EXCLUDE_FROM_ALL vm/layout.c)
    target_link_libraries(${layout} PRIVATE perftrack::perftrack perftrack_support)
    target_compile_options(${layout}
      PRIVATE -falign-functions=64 -fpatchable-function-entry=${offset} ${ARGN})
    target_link_libraries(${target} PRIVATE ${layout})
  endforeach()
endfunction()
set_source_files_properties(unoptimised.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_library(benchmark_shell STATIC ../support/shell.cpp)
target_link_libraries(benchmark_shell PUBLIC perftrack_support)
add_library(benchmark_main OBJECT main.cpp results.cpp)
target_link_libraries(benchmark_main PUBLIC benchmark::benchmark benchmark_shell)

add_executable(benchmarks ${recording} footprint_benchmark.cpp compile_benchmark.cpp
                          import_benchmark.cpp export_benchmark.cpp diff_benchmark.cpp
                          split_benchmark.cpp command_benchmark.cpp)
target_link_libraries(benchmarks PRIVATE benchmark_main peers perftrack::tools)
add_vm_layouts(benchmarks)
add_executable(split_work split_work.cpp)
target_link_libraries(split_work PRIVATE perftrack::perftrack)
add_dependencies(benchmarks split_work perftrack_cli)

add_executable(accuracy accuracy/main.cpp accuracy/workloads.cpp)
target_link_libraries(accuracy PRIVATE benchmark_shell perftrack::perftrack)

# The recording benchmarks again, from a library that is loaded at run time.
add_library(benchmark_plugin MODULE EXCLUDE_FROM_ALL ${recording})
target_link_libraries(benchmark_plugin PRIVATE peers)
add_vm_layouts(benchmark_plugin -fPIC)
add_executable(benchmark_host EXCLUDE_FROM_ALL)
target_link_libraries(benchmark_host PRIVATE benchmark_main)
add_dependencies(benchmark_host benchmark_plugin)

# Programs that do nothing, with and without the library.
foreach(program IN ITEMS empty_c linked_c empty_cpp linked_cpp)
  add_executable(${program} empty.c)
  target_link_options(${program} PRIVATE LINKER:--no-as-needed)
  if(program MATCHES ^linked)
    target_link_libraries(${program} PRIVATE perftrack::perftrack)
  endif()
  add_dependencies(benchmarks ${program})
endforeach()
set_target_properties(empty_cpp linked_cpp PROPERTIES LINKER_LANGUAGE CXX)
