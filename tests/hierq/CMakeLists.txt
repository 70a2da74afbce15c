hindsight_test(hierq_test agent_test.cpp learner_test.cpp LIBRARIES hindsight::hierq)
hindsight_test(graph_test graph/move_table_test.cpp graph/search_test.cpp
  LIBRARIES hindsight::hierq count_allocations)
