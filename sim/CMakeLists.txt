add_layer(sim)
target_link_libraries(sim PUBLIC models)
