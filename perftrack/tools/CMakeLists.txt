find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

file(GLOB tools_sources CONFIGURE_DEPENDS *.cpp ../format/*.cpp)
list(FILTER tools_sources EXCLUDE REGEX "/json_writer.cpp$")
perftrack_add_library(perftrack_tools tools perftrack-tools ${tools_sources})
target_include_directories(perftrack_tools SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(perftrack_tools PUBLIC perftrack PRIVATE simdjson::simdjson ZLIB::ZLIB)
