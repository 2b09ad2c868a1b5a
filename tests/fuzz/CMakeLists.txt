# `run` sets PERFTRACK_FUZZ and the sanitizers' flags. Other builds only compile the sources.
if(NOT PERFTRACK_BUILD_TOOLS)
  return()
endif()

if(NOT PERFTRACK_FUZZ)
  add_library(fuzz_sources OBJECT file_fuzzer.cpp live_fuzzer.cpp)
  target_compile_definitions(fuzz_sources PRIVATE FUZZ_FORMAT="json")
  target_link_libraries(fuzz_sources PRIVATE perftrack::tools perftrack_support)
  return()
endif()

add_custom_target(fuzzers)
add_dependencies(fuzzers format_in_recorder)

function(perftrack_add_fuzzer name source)
  add_executable(${name}_fuzzer ${source})
  target_compile_definitions(${name}_fuzzer PRIVATE FUZZ_FORMAT="${name}")
  target_link_libraries(${name}_fuzzer PRIVATE perftrack::tools perftrack_support)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

foreach(format json costs ocaml stats lines llvm)
  perftrack_add_fuzzer(${format} file_fuzzer.cpp)
endforeach()
perftrack_add_fuzzer(live live_fuzzer.cpp)
