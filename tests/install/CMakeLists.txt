# Only so that the consumers' sources are checked with the rest. `run` builds them as a user would.
add_library(consumer_sources OBJECT consumer/main.cpp consumer/main.c consumer/engine.cpp)
target_link_libraries(consumer_sources PRIVATE perftrack::perftrack)
