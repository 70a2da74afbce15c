hindsight_library(hac
  actor_critic.cpp
)
target_link_libraries(hindsight_hac PUBLIC hindsight::common)
add_subdirectory(nn)
