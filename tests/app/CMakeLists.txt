hindsight_test(app_test command_line_test.cpp comparison_test.cpp run_test.cpp signals_test.cpp
  stored_runs_test.cpp table_test.cpp
  LIBRARIES hindsight::app nlohmann_json::nlohmann_json)
add_dependencies(app_test hindsight)
target_compile_definitions(app_test PRIVATE
  HINDSIGHT_PROGRAM="$<TARGET_FILE:hindsight>" HINDSIGHT_DOCS="${PROJECT_SOURCE_DIR}/docs"
  HINDSIGHT_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

hindsight_test(threads_test threads_test.cpp LABEL threads LIBRARIES hindsight::app)
target_compile_definitions(threads_test PRIVATE
  $<$<BOOL:$<TARGET_PROPERTY:hindsight_hac,HINDSIGHT_HAS_MUJOCO>>:HINDSIGHT_HAS_MUJOCO>)

add_subdirectory(report)
