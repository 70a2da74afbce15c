target_sources(hindsight_hac PRIVATE
  angles.cpp
  context.cpp
  distractions.cpp
  effector.cpp
  goal_test/criterion.cpp
  goal_test/derivation.cpp
  goal_test/probe.cpp
  goal_test/region_search.cpp
  measure.cpp
  observation_format.cpp
  random_steps.cpp
  response.cpp
  step_checker.cpp
  survey.cpp
  trials.cpp
  walker.cpp
)
target_link_libraries(hindsight_hac PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
