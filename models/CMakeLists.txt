find_package(Boost REQUIRED COMPONENTS iostreams)
find_package(date REQUIRED)
find_package(fmt REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_layer(models)
target_link_libraries(models
  PUBLIC proto fmt::fmt
  PRIVATE Boost::iostreams ${CSV_LIBRARY} date::date-tz LibXml2::LibXml2 yaml-cpp)
