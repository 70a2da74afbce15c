hindsight_test(app_test command_line_test.cpp comparison_test.cpp run_test.cpp signals_test.cpp
  stored_runs_test.cpp
  LIBRARIES hindsight::app nlohmann_json::nlohmann_json)
add_dependencies(app_test hindsight)
target_compile_definitions(app_test PRIVATE
  HINDSIGHT_PROGRAM="$<TARGET_FILE:hindsight>" HINDSIGHT_DOCS="${PROJECT_SOURCE_DIR}/docs"
  HINDSIGHT_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

add_subdirectory(report)
