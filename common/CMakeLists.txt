hindsight_library(common
  parallel.cpp
  random.cpp
)
target_link_libraries(hindsight_common PRIVATE TBB::tbb)
