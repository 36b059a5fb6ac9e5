cmake_minimum_required(VERSION 3.25)
project(headroom VERSION 0.1.0 DESCRIPTION "A discrete-event cluster scheduling simulator" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Hadoop's decisions hang on the last bit of a float, so no operation may be fused.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)

option(BUILD_TESTING "Build the tests" ON)
enable_testing()
include(cmake/layer.cmake)

add_subdirectory(proto)
add_subdirectory(models)
add_subdirectory(sim)
add_subdirectory(analysis)
add_subdirectory(cli)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

include(cmake/package.cmake)
