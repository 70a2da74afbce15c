hindsight_test(hierq_test agent_test.cpp learner_test.cpp LIBRARIES hindsight::hierq)
