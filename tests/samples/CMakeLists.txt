if(NOT PERFTRACK_BUILD_SAMPLES)
  return()
endif()

perftrack_add_test(samples)
add_dependencies(samples_test orders functions distributions crossover tinyvm luaprofile store)
