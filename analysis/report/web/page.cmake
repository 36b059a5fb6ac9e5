# Puts the report's styles, scripts and chart libraries into page.html, as a string for report/page.cpp.
find_file(CHART_JS chart.js/chart.min.js PATHS /usr/share/javascript REQUIRED)
find_file(DYGRAPHS_JS dygraphs/dygraph.min.js PATHS /usr/share/javascript REQUIRED)
file(GLOB views CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/views/*.js)
set(web ${CMAKE_CURRENT_LIST_DIR})

function(read_files variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(all "")
  foreach(file ${ARGN})
    file(READ ${file} text)
    string(APPEND all "${text}\n")
  endforeach()
  string(REPLACE "//# sourceMappingURL" "// " all "${all}") # The maps are not there to be fetched.
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

read_files(STYLE ${web}/page.css)
read_files(LIBRARIES ${CHART_JS} ${DYGRAPHS_JS})
read_files(SCRIPT ${web}/format.js ${web}/controls.js ${web}/table.js ${web}/charts.js ${views} ${web}/main.js)
read_files(page ${web}/page.html)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/generated/report_page.inc CONTENT "R\"headroom(\n${page})headroom\"sv\n" @ONLY)
target_include_directories(analysis SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
