find_package(simdjson REQUIRED)

add_layer(sim EXCEPT "sim/engine/|ledger|narrow" RUNS_ONCE sim/plan/config sim/batch/slurm/config)
target_link_libraries(sim PUBLIC models PRIVATE simdjson::simdjson)

option(TUNE "Spend time on compiling the engine and the schedulers" ON)
if(TUNE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Packing two amounts into one register stalls on the halves that were just stored.
  set(tuning -O3 -fno-tree-slp-vectorize)
  # What no training run lays out gains a tenth from more inlining than g++ allows a unit of its size.
  set(inlining --param=inline-unit-growth=300 --param=large-function-growth=1000 --param=max-inline-insns-auto=100
    -Wno-stringop-overread)
  set(unit_of ${CMAKE_CURRENT_BINARY_DIR}/units/sim)
  # g++ 12 sees a fault that is not there in the move of a small_vector.
  set_source_files_properties(${unit_of}_recorded.cpp PROPERTIES COMPILE_OPTIONS -Wno-stringop-overread)
  set_source_files_properties(${unit_of}_capacity.cpp PROPERTIES COMPILE_OPTIONS "${tuning}")
  set_source_files_properties(${unit_of}_batch.cpp ${unit_of}_batch_slurm.cpp ${unit_of}_fair.cpp ${unit_of}_placement.cpp ${unit_of}_plan.cpp
    PROPERTIES COMPILE_OPTIONS "${tuning};${inlining}")
endif()

# The usual run is the capacity scheduler with two resource types, so the engine is inlined into that.
file(GLOB engine CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} engine/*.cpp accounting/ledger.cpp)
write_unit(capacity_narrow sim/capacity/narrow.cpp ${engine})
target_sources(sim PRIVATE ${unit})

if(tuning AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(${PROJECT_SOURCE_DIR}/cmake/training training)
endif()
