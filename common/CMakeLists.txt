hindsight_library(common
  maps/image/image.cpp
  maps/image/ros_map.cpp
  maps/map.cpp
  maps/map_graph.cpp
  maps/map_reader.cpp
  maps/scenario.cpp
  maps/text/drawing.cpp
  maps/text/heading.cpp
  maps/text/moving_ai.cpp
  maps/text/rows.cpp
  options/option.cpp
  options/options.cpp
  support/archive.cpp
  support/file.cpp
  support/memory.cpp
  support/parallel.cpp
  support/random.cpp
  support/text.cpp
  training/agent.cpp
  training/evaluation.cpp
  training/validation.cpp
)
target_link_libraries(hindsight_common PRIVATE PNG::PNG TBB::tbb ${YAML_CPP_LIBRARIES})
target_link_libraries(hindsight_common PRIVATE
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(hindsight_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(HINDSIGHT_SANITIZE MATCHES thread)
  # Half of oneTBB is templates, whose locks and fences are in the half that is not instrumented.
  set_source_files_properties(support/parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS HINDSIGHT_THREAD_SANITIZER
    SKIP_PRECOMPILE_HEADERS ON)
endif()
