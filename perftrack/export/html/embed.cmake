# Writes `output`, a C++ file that holds this folder's page with its style and scripts inside it.
# Editing any of them makes the next build write it again.
function(perftrack_embed_html output)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  # The scripts share one scope, and main.js needs all the others.
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.js)
  list(REMOVE_ITEM scripts ${folder}/main.js)
  list(APPEND scripts ${folder}/main.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${folder}/page.html ${folder}/page.css ${scripts})

  set(SCRIPT "")
  foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(APPEND SCRIPT "${text}")
  endforeach()
  file(READ ${folder}/page.css STYLE)
  file(READ ${folder}/page.html PAGE)
  # The gap for the data ends one string and begins the other.
  set(DATA ")html\";\nconst std::string_view kHtmlAfterData = R\"html(")
  string(CONFIGURE "${PAGE}" PAGE @ONLY)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
// Generated from perftrack/export/html.
#include "perftrack/export/html_page.hpp"

namespace perftrack::exporting {
const std::string_view kHtmlBeforeData = R"html(@PAGE@)html";
}  // namespace perftrack::exporting
]])
endfunction()
