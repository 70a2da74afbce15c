hindsight_library(common
  map.cpp
  map_graph.cpp
  map_reader.cpp
  map_rows.cpp
  map_title.cpp
  agent.cpp
  archive.cpp
  evaluation.cpp
  file.cpp
  memory.cpp
  option.cpp
  options.cpp
  parallel.cpp
  random.cpp
  scenario.cpp
  text.cpp
)
target_link_libraries(hindsight_common PRIVATE TBB::tbb)
target_link_libraries(hindsight_common PRIVATE
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(hindsight_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(HINDSIGHT_SANITIZE MATCHES thread)
  # Half of oneTBB is templates, whose locks and fences are in the half that is not instrumented.
  set_source_files_properties(parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS HINDSIGHT_THREAD_SANITIZER)
endif()
