hindsight_library(common
  map.cpp
  map_graph.cpp
  map_reader.cpp
  map_rows.cpp
  map_text.cpp
  parallel.cpp
  random.cpp
  scenario.cpp
)
target_link_libraries(hindsight_common PRIVATE TBB::tbb)
