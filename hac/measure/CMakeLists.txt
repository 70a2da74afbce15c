target_sources(hindsight_hac PRIVATE
  measure.cpp
  observation_format.cpp
  random_steps.cpp
  walker.cpp
)
