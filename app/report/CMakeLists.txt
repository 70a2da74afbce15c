target_sources(hindsight_app PRIVATE scene.cpp)
