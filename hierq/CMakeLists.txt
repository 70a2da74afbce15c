hindsight_library(hierq
  agent.cpp
  choices.cpp
  experience.cpp
  explorer.cpp
  grid.cpp
  learner.cpp
  online_values.cpp
  optimum.cpp
  policy.cpp
  replay.cpp
  replayed_values.cpp
  settings.cpp
  sweep.cpp
  task.cpp
)
target_link_libraries(hindsight_hierq PUBLIC hindsight::common)
