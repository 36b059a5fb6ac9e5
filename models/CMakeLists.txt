find_package(Boost REQUIRED COMPONENTS iostreams)
find_package(fmt REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(yaml-cpp REQUIRED)

add_layer(models)
target_link_libraries(models PUBLIC proto fmt::fmt PRIVATE Boost::iostreams LibXml2::LibXml2 yaml-cpp)
