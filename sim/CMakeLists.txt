find_package(simdjson REQUIRED)

add_layer(sim)
target_link_libraries(sim PUBLIC models PRIVATE simdjson::simdjson)

# The capacity scheduler is compiled once for each width of capacity/width.h, and each time as one unit, so that its
# many small functions are inlined into each other.
file(GLOB scheduler CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} capacity/*.cpp capacity/preemption/*.cpp)
get_target_property(sources sim SOURCES)
list(FILTER sources EXCLUDE REGEX "/sim/capacity/(preemption/)?[^/]+$")
set_target_properties(sim PROPERTIES SOURCES "${sources}")
set_target_properties(sim PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB plan CONFIGURE_DEPENDS plan/*.cpp host_tree.cpp)
set_source_files_properties(${plan} PROPERTIES UNITY_GROUP plan)
foreach(width narrow wide)
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/capacity_${width}.cpp)
  list(TRANSFORM scheduler REPLACE "^(.+)$" "#include \"sim/\\1\"  // NOLINT\n" OUTPUT_VARIABLE includes)
  string(JOIN "" includes ${includes})
  file(CONFIGURE OUTPUT ${unit} CONTENT "#define HEADROOM_WIDTH ${width}\n${includes}")
  target_sources(sim PRIVATE ${unit})
endforeach()
