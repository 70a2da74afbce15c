hindsight_test(map_test map_test.cpp LIBRARIES hindsight::common)
