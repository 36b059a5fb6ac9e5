find_package(doctest REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)

# One program for each folder of unit/, named after the layer that it tests.
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(layer ${layers})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE ${layer} test_main)
  target_include_directories(${layer}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME ${layer} COMMAND ${layer}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
