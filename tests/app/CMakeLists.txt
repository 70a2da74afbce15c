add_subdirectory(report)
