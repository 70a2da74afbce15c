target_sources(hindsight_hac PRIVATE
  chart.cpp
  findings.cpp
  inheritance.cpp
  lessons.cpp
  log.cpp
  offline_task.cpp
  retell.cpp
)
target_include_directories(hindsight_hac SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
