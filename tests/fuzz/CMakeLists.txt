# Every build compiles the targets, so that they keep up with the code. Only the `fuzz` preset has libFuzzer to link.
set(HDF5_USE_STATIC_LIBRARIES ON)
find_package(HDF5 REQUIRED COMPONENTS C CXX)

add_library(fuzz_targets OBJECT main.cpp results_targets.cpp text_targets.cpp)
target_link_libraries(fuzz_targets PUBLIC analysis)
target_include_directories(fuzz_targets SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})

if(FUZZ)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
