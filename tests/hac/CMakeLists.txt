hindsight_test(nn_test kernels_test.cpp network_test.cpp actor_critic_test.cpp
  LIBRARIES hindsight::hac Eigen3::Eigen)
add_test(NAME nn_test.OnBaselineKernels COMMAND nn_test --gtest_filter=-*KernelsTest*)
set_tests_properties(nn_test.OnBaselineKernels PROPERTIES ENVIRONMENT HINDSIGHT_KERNELS=baseline)
if(TARGET hindsight_kernels_avx2)
  add_test(NAME nn_test.Avx2KernelsShareNoCode COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DBUILD=avx2
    -DOBJECT=$<TARGET_OBJECTS:hindsight_kernels_avx2> -P ${CMAKE_CURRENT_SOURCE_DIR}/shared_symbols.cmake)
endif()
