find_package(Boost REQUIRED COMPONENTS iostreams)
find_package(date REQUIRED)
find_package(fmt REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_layer(models)
target_link_libraries(models
  PUBLIC proto fmt::fmt
  PRIVATE Boost::iostreams date::date-tz LibXml2::LibXml2 simdjson::simdjson yaml-cpp ${ISAL_LIBRARY} ${ZSTD_LIBRARY})
