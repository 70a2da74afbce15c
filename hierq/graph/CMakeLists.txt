target_sources(hindsight_hierq PRIVATE move_table.cpp search.cpp state_graph.cpp)
target_link_libraries(hindsight_hierq PRIVATE $<BUILD_INTERFACE:Boost::headers>)
