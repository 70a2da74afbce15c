hindsight_library(common
  maps/map.cpp
  maps/map_graph.cpp
  maps/map_reader.cpp
  maps/map_rows.cpp
  maps/map_title.cpp
  maps/scenario.cpp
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
)
target_link_libraries(hindsight_common PRIVATE TBB::tbb)
target_link_libraries(hindsight_common PRIVATE
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(hindsight_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(HINDSIGHT_SANITIZE MATCHES thread)
  # Half of oneTBB is templates, whose locks and fences are in the half that is not instrumented.
  set_source_files_properties(support/parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS HINDSIGHT_THREAD_SANITIZER)
endif()
