target_sources(hindsight_hac PRIVATE
  distractions.cpp goal_region.cpp
  measure.cpp
  observation_format.cpp
  random_steps.cpp
  referee.cpp
  survey.cpp
  trials.cpp
  walker.cpp
)
