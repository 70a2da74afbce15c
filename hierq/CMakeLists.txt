hindsight_library(hierq
  agent.cpp
  dense/choices.cpp
  dense/experience.cpp
  dense/explorer.cpp
  dense/online_values.cpp
  dense/replay.cpp
  dense/replayed_values.cpp
  dense/sweep.cpp
  grid/grid.cpp
  grid/optimum.cpp
  learner.cpp
  policy.cpp
  settings.cpp
  task.cpp
)
target_link_libraries(hindsight_hierq PUBLIC hindsight::common)
add_subdirectory(graph)
