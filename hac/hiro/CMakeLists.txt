target_sources(hindsight_hac PRIVATE agent.cpp correction.cpp learner.cpp rules.cpp settings.cpp)
