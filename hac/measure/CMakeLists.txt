target_sources(hindsight_hac PRIVATE
  context.cpp distractions.cpp
  goal_test/criterion.cpp
  goal_test/derivation.cpp
  goal_test/probe.cpp
  goal_test/region_search.cpp
  measure.cpp
  observation_format.cpp
  random_steps.cpp
  step_checker.cpp
  survey.cpp
  trials.cpp
  walker.cpp
)
