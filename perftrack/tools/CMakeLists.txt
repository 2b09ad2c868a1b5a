find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
find_path(LIBDW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)
find_library(LIBDW dw REQUIRED)
find_library(LIBELF elf REQUIRED)

include(../export/html/embed.cmake)
set(html_page ${CMAKE_CURRENT_BINARY_DIR}/html_page.cpp)
perftrack_embed_html(${html_page})

file(GLOB tools_sources CONFIGURE_DEPENDS *.cpp ../query/*.cpp ../present/*.cpp
     ../import/*.cpp ../export/*.cpp)
perftrack_add_library(tools ${PROJECT_SOURCE_DIR}/cmake/cxx.map ${tools_sources} ${html_page})
target_compile_features(perftrack_tools PUBLIC cxx_std_20)
# The file says why.
set_source_files_properties(../import/workers.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
target_include_directories(perftrack_tools SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR} ${LIBDW_INCLUDE_DIR})
target_link_libraries(perftrack_tools PUBLIC perftrack_cxx
  PRIVATE TBB::tbb simdjson::simdjson ZLIB::ZLIB ${LIBDW} ${LIBELF})
