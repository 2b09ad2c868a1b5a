if(NOT PERFTRACK_BUILD_TOOLS)
  return()
endif()

function(add_program name)
  add_executable(${name} programs/${name}.cpp)
  target_link_libraries(${name} PRIVATE perftrack::perftrack Threads::Threads ${ARGN})
endfunction()

add_library(hidden_library SHARED programs/hidden_library.cpp)
add_library(test_plugin MODULE programs/plugin.cpp)
set_target_properties(hidden_library PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(hidden_library PRIVATE perftrack::perftrack)
target_link_libraries(test_plugin PRIVATE perftrack::perftrack)

add_program(lifetime hidden_library)
add_program(scenarios ${CMAKE_DL_LIBS})
add_program(hazards)
add_program(late_keys)
add_program(parted perftrack_support)
add_program(server ${CMAKE_DL_LIBS})
foreach(name IN ITEMS observed unobserved)
  add_executable(${name} programs/observed.c)
  # Under UBSan the recorder needs the C++ part of that runtime.
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE perftrack::perftrack Threads::Threads)
endforeach()
target_compile_definitions(unobserved PRIVATE NO_SAMPLED_SITE)
# It does not link perftrack, so the plug-in is what loads the library.
add_executable(plugin_host programs/plugin_host.cpp)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})

perftrack_add_test(process perftrack::tools)
add_dependencies(process_test lifetime scenarios hazards server observed unobserved plugin_host
                 test_plugin late_keys parted)
