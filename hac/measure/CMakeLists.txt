target_sources(hindsight_hac PRIVATE
  context.cpp distractions.cpp goal_region.cpp
  measure.cpp
  observation_format.cpp
  random_steps.cpp
  step_checker.cpp
  survey.cpp
  trials.cpp
  walker.cpp
)
