find_package(Threads REQUIRED)
find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(lua QUIET IMPORTED_TARGET lua5.4)
endif()

# The samples record even though they are optimised.
add_compile_definitions(PERFTRACK_ENABLED=1)
link_libraries(perftrack::perftrack)

add_library(shipping MODULE runtime/shipping.cpp)
add_executable(orders runtime/orders.cpp)
target_link_libraries(orders PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(orders PRIVATE SHIPPING_PLUGIN="$<TARGET_FILE:shipping>")
add_dependencies(orders shipping)

foreach(name IN ITEMS functions distributions crossover)
  add_executable(${name} timing/${name}.cpp)
endforeach()

add_executable(store store/store.cpp)
target_link_libraries(store PRIVATE Threads::Threads)
# Its stacks get their lines from the debug information. A tail call would leave no frame.
target_compile_options(store PRIVATE -g -fno-optimize-sibling-calls)

add_executable(tinyvm vm/main.c vm/load.c)

if(lua_FOUND)
  add_executable(luaprofile lua/luaprofile.c)
  target_link_libraries(luaprofile PRIVATE PkgConfig::lua)
endif()
