hindsight_library(hac
  actor_critic.cpp
  actor_runner.cpp
  agent.cpp
  learner.cpp
  plan.cpp
  policy.cpp
  projection.cpp
  replay.cpp
  sampler.cpp
  settings.cpp
  space.cpp
  task.cpp
  tasks/mountain_car.cpp
  tasks/point_maze.cpp
)
target_link_libraries(hindsight_hac PUBLIC hindsight::common)
add_subdirectory(nn)
