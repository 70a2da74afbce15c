# Fails if the object file OBJECT of the kernels' build BUILD has code that could run on a processor
# that did not choose it: a symbol that the linker may share, or a static initialiser.
execute_process(COMMAND ${NM} --defined-only ${OBJECT} OUTPUT_VARIABLE table
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [^\n]*|GLOBAL__sub_I[^\n]*" shared "${table}")
list(FILTER shared EXCLUDE REGEX "2nn[0-9]${BUILD}|hindsight_eigen_${BUILD}|__clang_call_terminate")
if(shared OR NOT table MATCHES kKernels)
  message(FATAL_ERROR "Symbols outside the namespaces of the ${BUILD} build: ${shared}")
endif()
